// Runs the element-wise engine's maps.
#include "backends/cpu/engine/blocks.hpp"
#include "backends/cpu/engine/engine.hpp"
#include "backends/cpu/engine/turn.hpp"
#include "base/vectorised.hpp"

namespace culvert::cpu::blocks {
namespace {

// Where an input lies across the output, a block is a tile of the last two axes, so that both use whole lines of the
// cache.
void run_tiles(const Evaluation& plan) {
    const int axis = plan.kept - 1;
    const int64_t length = plan.shape[axis];
    const int64_t height = std::min<int64_t>(plan.shape[axis - 1], 16);
    const int64_t width = Interpreter::block_of(plan) / height;
    const int64_t span = std::min(length, std::max<int64_t>(4096 / width, 1) * width);
    const int64_t spans = divide_up(length, span);
    const int64_t band = divide_up(grain, span * height) * height;
    const int64_t all_rows = plan.count(0, axis);
    parallel_for(divide_up(all_rows, band) * spans, [&](int64_t item) {
        Interpreter interpreter(plan, axis, height);
        const int64_t first = item % spans * span;
        const int64_t end = std::min(first + span, length);
        const auto run = [&](int64_t row, int64_t rows) {
            for (int64_t column = first; column < end; column += width)
                interpreter.map(row * length + column, std::min(width, end - column), rows);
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
            if (plan.lies_across(input) && pitches[0] == 1 && steps[1] == 1) {
                turn(input.type, from + column * steps[0], steps[0], to + column, pitches[1], rows, count);
                continue;
            }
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

void run_map(const Evaluation& plan) {
    const int axis = plan.kept - 1;
    const auto crosses = [&](const Evaluation::Operand& input) { return plan.lies_across(input); };
    if (plan.shape[axis] > 32 && std::ranges::any_of(plan.inputs, crosses)) return run_tiles(plan);
    const int64_t most = Interpreter::block_of(plan);
    if (const int64_t length = plan.shape[axis]; axis > 0 && length <= most / 2) {
        return for_each_rows(plan, [&](Interpreter& interpreter, int64_t row, int64_t rows) {
            interpreter.map(row * length, length, rows);
        });
    }
    parallel_ranges(plan.outputs(), grain, [&](int64_t begin, int64_t end) {
        Interpreter interpreter(plan, axis);
        const auto run = [&](int64_t output, int64_t count) { interpreter.map(output, count); };
        for_each_run(plan, axis, begin, end, run, most);
    });
}

}  // namespace
}  // namespace culvert::cpu::blocks

void culvert::cpu::evaluate(const Evaluation& evaluation) {
    if (evaluation.reducer != Reducer::none) return blocks::reduce(evaluation);
    if (blocks::only_copies(evaluation))
        return dispatch_bits(evaluation.output.type, [&]<class T>() { blocks::run_copy<T>(evaluation); });
    blocks::run_map(evaluation);
}
