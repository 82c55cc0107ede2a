// Runs the element-wise engine's maps.
#include "backends/cpu/backend.hpp"
#include "backends/cpu/blocks.hpp"
#include "base/vectorised.hpp"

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

bool only_copies(const Evaluation& plan) {
    return plan.inputs.size() == 1 && plan.program.instructions.size() == 1 &&
           plan.inputs[0].type == plan.output.type && plan.program.instructions[0].opcode == Opcode::input &&
           plan.type() == computing_type(plan.output.type) && plan.output.type != Type::boolean;
}

// Elements go straight to their places, by tiles of the last two axes if the input lies across. T only moves bits.
template <class T>
void run_copy(const Evaluation& plan) {
    const int axis = plan.kept - 1;
    const Evaluation::Operand& input = plan.inputs[0];
    const int64_t length = plan.shape[axis];
    const int64_t span = std::min(length, grain);
    const int64_t spans = divide_up(length, span);
    const int64_t band = std::max<int64_t>(grain / span, plan.lies_across(input) ? 64 / sizeof(T) : 1);
    const int64_t all_rows = plan.count(0, axis);
    const int64_t width = plan.lies_across(input) ? 32 : span;
    const auto copy_rows = [&](int64_t row, int64_t rows, int64_t first) {
        const auto* from = reinterpret_cast<const T*>(input.data()) + offset_of(plan, input, row * length + first, 0);
        auto* to = reinterpret_cast<T*>(plan.output.data()) + offset_of(plan, plan.output, row * length + first, 0);
        const std::array steps{input.strides[axis], plan.output.strides[axis]};
        const std::array pitches{input.strides[std::max(axis - 1, 0)], plan.output.strides[std::max(axis - 1, 0)]};
        const int64_t columns = std::min(span, length - first);
        for (int64_t column = 0; column < columns; column += width) {
            const int64_t count = std::min(width, columns - column);
            for (int64_t i = 0; i < rows; ++i) {
                const T* source = from + i * pitches[0] + column * steps[0];
                T* target = to + i * pitches[1] + column * steps[1];
                if (steps[0] == 1 && steps[1] == 1 && count >= 8) {
                    std::memmove(target, source, count * sizeof(T));
                    continue;
                }
                CULVERT_NO_VECTORS
                for (int64_t j = 0; j < count; ++j) target[j * steps[1]] = source[j * steps[0]];
            }
        }
    };
    parallel_for(divide_up(all_rows, band) * spans, [&](int64_t item) {
        const auto run = [&](int64_t row, int64_t rows) { copy_rows(row, rows, item % spans * span); };
        if (axis == 0) return run(0, 1);
        for_each_run(plan, axis - 1, item / spans * band, std::min((item / spans + 1) * band, all_rows), run, 256);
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
    if (blocks::only_copies(evaluation))
        return dispatch_bits(evaluation.output.type, [&]<class T>() { blocks::run_copy<T>(evaluation); });
    dispatch_computing(evaluation.type(), [&]<class C>() { blocks::run_map<C>(evaluation); });
}
