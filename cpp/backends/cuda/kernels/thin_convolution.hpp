#pragma once

#include "base/divisor.hpp"

namespace culvert::cuda {

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.
/// What the host tells thin_convolution.cuh's kernel. The tensors are packed in NCHW, and a pair is height and width.
struct ThinConvolution {
    static constexpr int threads = 128;
    static constexpr int pixels_per_thread = 4;

    /// The most weights in one filter.
    static constexpr int most_taps = 500;

    const float* x;
    const float* weights;
    const float* bias;  // May be null.
    float* y;
    int channels;
    int filters;
    int pixels;  // In one channel of the whole batch's output.
    int input[2];
    Divisor output[2];
    int filter[2];
    int stride[2];
    int padding[2];
    int dilation[2];
};
// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace culvert::cuda
