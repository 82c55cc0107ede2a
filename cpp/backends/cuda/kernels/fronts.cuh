// A block of warps as the Team of the front kernels.
#pragma once

#include "solver/front_solves.hpp"

namespace culvert::cuda {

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

/// The grid's x counts tasks or fronts from `first`, and its y takes the right-hand sides in turn.
template <class T, int Step>
void run_fronts(const solver::FrontJob& job, int32_t first) {
    int64_t side = blockIdx.y;
    do {
        solver::run_front_step<T>(Warps{}, job, solver::FrontStep{Step}, first + blockIdx.x, side);
        side += gridDim.y;
    } while (side < job.sides);
}

}  // namespace culvert::cuda
