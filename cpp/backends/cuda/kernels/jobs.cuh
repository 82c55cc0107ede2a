// The loop around a job.
#pragma once

#include "backends/cuda/kernels/warps.cuh"
#include "compute/job_parts.hpp"

namespace culvert::cuda {

template <class Total>
Total warp_total(Total total) {
    for (int distance = 16; distance > 0; distance /= 2) {
        total = total + by_words(total, [&](uint32_t word) { return __shfl_down_sync(~0U, word, distance); });
    }
    return total;
}

/// Only the first thread's result counts.
template <class Total>
Total block_total(Total total) {
    __shared__ alignas(16) char memory[32 * sizeof(Total)];
    auto* warps = reinterpret_cast<Total*>(memory);
    total = warp_total(total);
    if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = total;
    __syncthreads();
    if (threadIdx.x >= 32) return total;
    return warp_total(threadIdx.x < blockDim.x / 32 ? warps[threadIdx.x] : Total{});
}

/// `scratch` starts with a count of finished blocks, which is zero before and after. The totals follow, 16 bytes on.
template <class Job>
void run_job(const Job& job, int64_t items, unsigned* scratch) {
    if (is_skipped(job)) return;
    const int64_t step = int64_t{gridDim.x} * blockDim.x;
    const int64_t first = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if constexpr (Totalling<Job>) {
        using Total = typename Job::Total;
        Total total{};
        for (int64_t i = first; i < items; i += step) total = total + job(i);
        total = block_total(total);
        if (gridDim.x > 1) {
            // The block that finishes last adds up, always in the same order.
            __shared__ bool is_last;
            auto* parts = reinterpret_cast<Total*>(scratch + 4);
            if (threadIdx.x == 0) {
                parts[blockIdx.x] = total;
                __threadfence();
                is_last = atomicInc(scratch, gridDim.x - 1) == gridDim.x - 1;
                if (is_last) __threadfence();
            }
            __syncthreads();
            if (!is_last) return;
            total = {};
            for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x) total = total + parts[block];
            total = block_total(total);
        }
        if (threadIdx.x == 0) job.finish(total);
    } else {
        for (int64_t i = first; i < items; i += step) job(i);
    }
}

}  // namespace culvert::cuda
