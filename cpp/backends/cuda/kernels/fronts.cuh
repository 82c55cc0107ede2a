#pragma once

#include "backends/cuda/kernels/warps.cuh"
#include "solver/sparse_qr/front_solves.hpp"

namespace culvert::cuda {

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
