// The argument of every element-wise kernel, for the host compiler and NVRTC alike.
#pragma once

#include "base/divisor.hpp"

namespace culvert::cuda {

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.
template <int Words>
struct SizedLoops {
    static constexpr int threads = 256;

    /// The elements that a thread loads before it uses any, so that enough are in flight to fill the memory's
    /// bandwidth.
    static constexpr int batch = 4;

    int64_t shape[8];
    Divisor divisors[8];  // The shape again, where the outputs number less than 2³¹.
    int64_t outputs;
    int64_t terms;

    // A reduction's block serves `across` outputs, a power of two. Neighbouring threads take neighbouring outputs if
    // `side_by_side` is set, and otherwise neighbouring terms.
    int across;
    bool side_by_side;

    // With `partials`, each row of the grid leaves its share of each output's terms there, and a second launch with
    // the number of those rows in `segments` gathers them.
    void* partials;
    int64_t segments;

    int64_t* alarm;

    // Two for each constant, and then for the output and each input its address and its strides. A launch passes only
    // as many as its kernel reads.
    int64_t words[Words];
};
// NOLINTEND(modernize-avoid-c-arrays)

using Loops = SizedLoops<2 * 48 + 16 * 9>;

}  // namespace culvert::cuda
