// The kernels of short_vectors.hpp.
#pragma once

#include "backends/cuda/kernels/warps.cuh"

namespace culvert::cuda {

template <class T>
void short_scal(int size, T alpha, T* x, int64_t step) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < size) x[i * step] = alpha * x[i * step];
}

template <class T>
void short_axpy(int size, T alpha, const T* x, int64_t x_step, T* y, int64_t y_step) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < size) y[i * y_step] += alpha * x[i * x_step];
}

/// By one block.
template <class T>
void short_dot(int size, const T* x, int64_t x_step, const T* y, int64_t y_step, bool conjugated, T* result) {
    __shared__ T sums[Warps::lanes];
    const Warps team;
    T sum{};
    for (int i = threadIdx.x; i < size; i += blockDim.x) {
        sum += (conjugated ? conjugate(x[i * x_step]) : x[i * x_step]) * y[i * y_step];
    }
    sum = Warps::lane_sum(sum);
    if (team.lane == 0) sums[team.group] = sum;
    Warps::sync();
    if (team.group != 0) return;
    sum = Warps::lane_sum(team.lane < team.groups ? sums[team.lane] : T{});
    if (team.lane == 0) *result = sum;
}

}  // namespace culvert::cuda
