#pragma once

#include "base/numeric.hpp"

namespace culvert::cuda {

/// A block of warps. It is the Team of the front kernels.
struct Warps {
    static constexpr int lanes = 32;
    const int lane = threadIdx.x % lanes;
    const int group = threadIdx.x / lanes;
    const int groups = blockDim.x / lanes;

    static void sync() { __syncthreads(); }
    static void sync_lanes() { __syncwarp(); }

    template <class T>
    static T lane_sum(T value) {
        if constexpr (is_complex_v<T>) {
            return {lane_sum(value.re), lane_sum(value.im)};
        } else {
            for (int distance = lanes / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
            return value;
        }
    }
};

}  // namespace culvert::cuda
