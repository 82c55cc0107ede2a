// The forward pass of a convolution whose input has few channels, as a network's first layer has. As a matrix product
// it is too thin to fill cuDNN's tiles, and its bias would take a second pass over the large output.
#pragma once

#include "backends/cuda/kernels/thin_convolution.hpp"

namespace culvert::cuda {

/// A block makes Tile of the output's channels, and a thread makes those for a few pixels.
template <int Tile>
void thin_convolution(const ThinConvolution& c) {
    constexpr int each = ThinConvolution::pixels_per_thread;
    constexpr int threads = ThinConvolution::threads;
    __shared__ __align__(16) float weights[ThinConvolution::most_taps][Tile];
    const int taps = c.channels * c.filter[0] * c.filter[1];
    const int first = blockIdx.y * Tile;
    for (int i = threadIdx.x; i < taps * Tile; i += threads) {
        const int tap = i / Tile;
        const int k = i % Tile;
        weights[tap][k] = first + k < c.filters ? c.weights[(first + k) * taps + tap] : 0;
    }
    __syncthreads();

    const int input_area = c.input[0] * c.input[1];
    const int output_area = c.output[0].value * c.output[1].value;
    const unsigned start = blockIdx.x * threads * each + threadIdx.x;
    int item[each];
    int top[each];
    int left[each];
    int place[each];
    for (int p = 0; p < each; ++p) {
        item[p] = min(start + p * threads, static_cast<unsigned>(c.pixels) - 1);
        const int column = c.output[1].take(item[p]);
        const int row = c.output[0].take(item[p]);
        top[p] = row * c.stride[0] - c.padding[0];
        left[p] = column * c.stride[1] - c.padding[1];
        place[p] = (item[p] * c.filters + first) * output_area + row * c.output[1].value + column;
    }

    float sums[each][Tile] = {};
    int tap = 0;
    for (int channel = 0; channel < c.channels; ++channel) {
        for (int r = 0; r < c.filter[0]; ++r) {
            const float* line[each];
            unsigned width[each];
            for (int p = 0; p < each; ++p) {
                const unsigned row = top[p] + r * c.dilation[0];
                width[p] = row < c.input[0] ? c.input[1] : 0;
                line[p] = c.x + (item[p] * c.channels + channel) * input_area + (width[p] > 0 ? row * width[p] : 0);
            }
            for (int s = 0; s < c.filter[1]; ++s, ++tap) {
                float values[each];
                for (int p = 0; p < each; ++p) {
                    const unsigned column = left[p] + s * c.dilation[1];
                    values[p] = column < width[p] ? __ldg(line[p] + column) : 0;
                }
#pragma unroll
                for (int k = 0; k < Tile; ++k) {
                    for (int p = 0; p < each; ++p) sums[p][k] += values[p] * weights[tap][k];
                }
            }
        }
    }

#pragma unroll
    for (int k = 0; k < Tile; ++k) {
        if (first + k >= c.filters) break;
        const float shift = c.bias != nullptr ? c.bias[first + k] : 0;
        for (int p = 0; p < each; ++p) {
            if (start + p * threads < c.pixels) c.y[place[p] + k * output_area] = sums[p][k] + shift;
        }
    }
}

}  // namespace culvert::cuda
