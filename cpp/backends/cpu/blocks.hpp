// Going through an evaluation's loops a block of elements at a time.
#pragma once

#include "backends/cpu/interpreter.hpp"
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

/// Writes neighbouring outputs, or so many rows of them.
template <class C>
void store(const Evaluation& plan, int64_t output, const C* values, int64_t count, int64_t rows = 1) {
    const Evaluation::Operand& target = plan.output;
    saver(type_of<C>(), target.type)(values, target.data() + offset_of(plan, target, output, 0) * size_of(target.type),
                                     target.strides[plan.kept - 1], count, rows > 1 ? target.strides[plan.kept - 2] : 0,
                                     rows);
}

/// Where the last axis is short, a block holds several rows of it. Calls visit(values, first row, rows).
template <class C, class F>
void compute_rows(const Evaluation& plan, F visit) {
    const int axis = plan.shape.rank() - 1;
    const int64_t length = plan.shape[axis];
    const int64_t most = std::min(block / length, plan.shape[axis - 1]);
    parallel_ranges(plan.count(0, axis), grain / length, [&](int64_t begin, int64_t end) {
        Interpreter interpreter(plan, axis, most);
        const auto run = [&](int64_t row, int64_t rows) {
            visit(interpreter.compute<C>(axis < plan.kept ? row * length : row, 0, length, rows), row, rows);
        };
        for_each_run(plan, axis - 1, begin, end, run, most);
    });
}

/// Runs an evaluation that has a reducer.
void reduce(const Evaluation& plan);

}  // namespace culvert::cpu::blocks
