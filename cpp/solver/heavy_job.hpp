#pragma once

#include "compute/job.hpp"
#include "solver/over_rows.hpp"
#include "sparse/matrix.hpp"

namespace culvert::solver {

/// Runs a job with no Total whose items each take many multiplications. On the CPU, run_job would give thousands of
/// them to one thread. It cannot be recorded.
template <class Job>
void run_heavy_job(Operation& op, int64_t items, int64_t multiplications, const Job& job) {
    if (!op.queue().device.is_host()) return run_job(op, items, job);
    parallel_ranges(items, divide_up(65536, multiplications), [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i) job(i);
    });
}

template <class Work>
void run_over_rows(Operation& op, const sparse::Csr& a, const Work& work, int64_t sides = 1) {
    const int64_t run =
        op.device().is_host() ? divide_up(65536 * a.rows() + 1, a.entries() + a.rows() + 1) : OverRows<Work>::threads;
    run_teams(op, divide_up(a.rows(), run) * sides,
              OverRows<Work>{work, a.offsets.data<sparse::Index>(), a.rows(), run, sides});
}

}  // namespace culvert::solver
