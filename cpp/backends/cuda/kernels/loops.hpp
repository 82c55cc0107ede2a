// The argument of every element-wise kernel, for the host compiler and NVRTC alike.
#pragma once

#include "base/divisor.hpp"

namespace culvert::cuda {

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.
template <int Words>
struct SizedLoops {
    static constexpr int threads = 256;

    /// The elements of a tile that is turned over in shared memory, for an output whose own have so many bytes.
    static constexpr int turned_tile(int64_t bytes) { return threads * (bytes > 8 ? 4 : bytes >= 4 ? 8 : 16); }

    int64_t shape[8];
    Divisor divisors[8];  // The shape again, where the outputs and the terms each number less than 2³¹.
    int64_t outputs;
    int64_t terms;
    double divisor;

    // A reduction's block serves `across` outputs, a power of two. Neighbouring threads take neighbouring outputs if
    // `side_by_side` is set, and otherwise neighbouring terms. A turned tile has `across` rows.
    int across;
    bool side_by_side;

    // With `partials`, each row of the grid leaves its share of each output's terms there. With `counters`, which are
    // zeros before and after, the last block of a column gathers them. Otherwise a second launch does, with the number
    // of those rows in `segments`.
    void* partials;
    unsigned* counters;
    int64_t segments;

    int64_t* alarm;

    // Two for each constant, and then for the output and each input its address and its strides. A launch passes only
    // as many as its kernel reads.
    int64_t words[Words];
};
// NOLINTEND(modernize-avoid-c-arrays)

using Loops = SizedLoops<2 * 48 + 16 * 9>;

}  // namespace culvert::cuda
