// Runs the element-wise engine's maps.
#include "backends/cpu/backend.hpp"
#include "backends/cpu/blocks.hpp"

namespace culvert::cpu::blocks {
namespace {

// Where an input lies across the output, a block is a tile of the last two axes, so that both use whole lines of the
// cache.
template <class C>
void run_tiles(const Evaluation& plan) {
    const int axis = plan.kept - 1;
    const int64_t length = plan.shape[axis];
    const int64_t height = std::min<int64_t>(plan.shape[axis - 1], 16);
    const int64_t width = block / height;
    const int64_t span = std::min(length, 128 * width);
    const int64_t spans = divide_up(length, span);
    const int64_t band = divide_up(grain, span * height) * height;
    const int64_t all_rows = plan.count(0, axis);
    parallel_for(divide_up(all_rows, band) * spans, [&](int64_t item) {
        Interpreter interpreter(plan, axis, height);
        const int64_t first = item % spans * span;
        const int64_t end = std::min(first + span, length);
        const auto run = [&](int64_t row, int64_t rows) {
            for (int64_t column = first; column < end; column += width) {
                const int64_t output = row * length + column;
                const int64_t count = std::min(width, end - column);
                store(plan, output, interpreter.compute<C>(output, 0, count, rows), count, rows);
            }
        };
        for_each_run(plan, axis - 1, item / spans * band, std::min((item / spans + 1) * band, all_rows), run, height);
    });
}

template <class C>
void run_map(const Evaluation& plan) {
    const int axis = plan.kept - 1;
    const auto crosses = [&](const Evaluation::Operand& input) { return plan.lies_across(input); };
    if (plan.shape[axis] > 32 && std::ranges::any_of(plan.inputs, crosses)) return run_tiles<C>(plan);
    if (const int64_t length = plan.shape[axis]; axis > 0 && length <= block / 2) {
        return compute_rows<C>(
            plan, [&](const C* values, int64_t row, int64_t rows) { store(plan, row * length, values, length, rows); });
    }
    parallel_ranges(plan.outputs(), grain, [&](int64_t begin, int64_t end) {
        Interpreter interpreter(plan, axis);
        for_each_run(plan, axis, begin, end, [&](int64_t output, int64_t count) {
            store(plan, output, interpreter.compute<C>(output, 0, count), count);
        });
    });
}

}  // namespace
}  // namespace culvert::cpu::blocks

void culvert::cpu::evaluate(const Evaluation& evaluation) {
    if (evaluation.reducer != Reducer::none) return blocks::reduce(evaluation);
    dispatch_computing(evaluation.type(), [&]<class C>() { blocks::run_map<C>(evaluation); });
}
