// Going through an evaluation's loops a block of elements at a time.
#pragma once

#include "backends/cpu/engine/interpreter.hpp"
#include "threads/parallel.hpp"

namespace culvert::cpu::blocks {

inline constexpr int64_t block = Interpreter::block;

/// The elements that are worth a thread.
inline constexpr int64_t grain = 65536;

/// Calls visit(index, count) over [begin, end) of the axes up to `axis`, in runs along that one.
template <class F>
void for_each_run(const Evaluation& plan, int axis, int64_t begin, int64_t end, F visit, int64_t most = block) {
    const int64_t extent = plan.shape[axis];
    for (int64_t count = 0; begin < end; begin += count) {
        count = std::min({most, end - begin, extent - begin % extent});
        visit(begin, count);
    }
}

/// Where the last axis is short, a block holds several rows of it. Calls visit(interpreter, first row, rows).
template <class F>
void for_each_rows(const Evaluation& plan, F visit) {
    const int axis = plan.shape.rank() - 1;
    const int64_t length = plan.shape[axis];
    const int64_t most = std::min(Interpreter::block_of(plan) / length, plan.shape[axis - 1]);
    parallel_ranges(plan.count(0, axis), grain / length, [&](int64_t begin, int64_t end) {
        Interpreter interpreter(plan, axis, most);
        const auto run = [&](int64_t row, int64_t rows) { visit(interpreter, row, rows); };
        for_each_run(plan, axis - 1, begin, end, run, most);
    });
}

/// Runs an evaluation that has a reducer.
void reduce(const Evaluation& plan);

}  // namespace culvert::cpu::blocks
