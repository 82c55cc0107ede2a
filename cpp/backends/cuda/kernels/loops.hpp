// The argument of every element-wise kernel, for the host compiler and NVRTC alike.
#pragma once

#include "core/numeric.hpp"

namespace culvert::cuda {

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.
struct Loops {
    static constexpr int threads = 256;

    int64_t shape[8];
    void* data[8];  // The output, then each input.
    int64_t strides[8][8];
    Complex<double> constants[8];  // Each holds the bits of the computing type.
    int64_t outputs;
    int64_t terms;

    // A reduction's block serves this many neighbouring outputs: 1, or a warp's worth.
    int across;

    // Null, or where each row of the grid leaves its share of each output's terms, for a second pass.
    void* partials;
};
// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace culvert::cuda
