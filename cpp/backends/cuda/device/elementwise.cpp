// Turns the element-wise engine's programs into kernels.
#include <bit>

#include "backends/cuda/device/queue.hpp"
#include "backends/cuda/kernels/loops.hpp"
#include "compute/evaluation.hpp"

namespace culvert::cuda {
namespace {

static_assert(sizeof(Loops::words) == 8 * (2 * max_constants + (max_inputs + 1) * (max_rank + 1)));

// Whether an input lies across the output, as in a transposition, so that one of them would waste most of each fetch.
bool wants_tiles(const Evaluation& plan) {
    const int last = plan.kept - 1;
    if (plan.reducer != Reducer::none || last < 1 || std::min(plan.shape[last], plan.shape[last - 1]) < 16)
        return false;
    return std::ranges::any_of(plan.inputs, [&](const Evaluation::Operand& input) {
        return input.strides[last - 1] != 0 && std::abs(input.strides[last - 1]) < std::abs(input.strides[last]);
    });
}

// Over several axes, as in a broadcast, finding each element by division would take longer than fetching it.
bool wants_divisors(const Evaluation& plan) {
    return plan.reducer == Reducer::none && plan.kept > 1 && plan.outputs() <= INT32_MAX;
}

const char* loop_name(const Evaluation& plan) {
    if (plan.reducer != Reducer::none) return "reduce";
    if (wants_tiles(plan)) return "map_tiles";
    return wants_divisors(plan) ? "map_short" : "map";
}

std::string value_source(const Evaluation& plan, const Instruction& instruction, const std::string& operands) {
    const char* type = facts(instruction.type).source_name;
    const int index = instruction.index;
    switch (instruction.opcode) {
        case Opcode::input:
            return text("convert<", type, ">(cursor.element<", facts(plan.inputs[index].type).source_name, ">(loops, ",
                        index + 1, "))");
        case Opcode::constant: return text("Cursor::constant<", type, ">(loops, ", index, ")");
        case Opcode::literal: {
            const auto [low, high] = instruction.value.as<std::array<uint64_t, 2>>();
            return text("same_bits<", type, ">(Complex<uint64_t>{", low, "UL, ", high, "UL})");
        }
        case Opcode::convert:
            return text("convert<", type, ">(convert<", facts(instruction.through).source_name, ">(", operands, "))");
        default: return text("scalar::", opcode_name(instruction.opcode), "(", operands, ")");
    }
}

std::string kernel_source(const Evaluation& plan) {
    const Dataflow::Dialect dialect{
        .type_name = [](Type type) { return facts(type).source_name; },
        .value = [&](const Instruction& instruction, Type /*last_operand*/,
                     const std::string& operands) { return value_source(plan, instruction, operands); },
        .check =
            [](const std::string& condition, Fault fault) {
                return text("if (", condition, ".byte != 0) sound(loops.alarm, Fault{", static_cast<int>(fault), "});");
            },
        .store =
            [&](const std::string& value, Type /*type*/, int operand) {
                return text("more.at", operand, " = convert<", facts(plan.inputs[operand].type).source_name, ">(",
                            value, ");");
            }};
    std::string fields;
    std::string stores;
    for (const auto& [value, operand] : plan.program.stores) {
        const char* type = facts(plan.inputs[operand].type).source_name;
        fields += text(type, " at", operand, "; ");
        stores += text("cursor.element<", type, ">(loops, ", operand + 1, ") = more.at", operand, "; ");
    }
    return text("#include \"backends/cuda/kernels/elementwise.cuh\"\n", "using namespace culvert;\n",
                "struct Formula {\n", "  using Value = ", facts(plan.type()).source_name, ";\n",
                "  using Output = ", facts(plan.output.type).source_name, ";\n",
                "  static constexpr int kept = ", plan.kept, ", rank = ", plan.shape.rank(), ";\n",
                "  static constexpr Reducer reducer{", static_cast<int>(plan.reducer), "};\n",
                "  using Cursor = cuda::Cursor<rank, ", plan.program.constants.size(), ", ", plan.inputs.size() + 1,
                ">;\n", "  using Loops = Cursor::Loops;\n", "  struct More { ", fields, "};\n",
                "  static void store(const Loops& loops, const Cursor& cursor, const More& more) { ", stores, "}\n",
                "  static Value at(const Loops& loops, const Cursor& cursor, More& more) {\n",
                plan.program.statements(dialect), "  }\n", "};\n", "extern \"C\" __global__ void __launch_bounds__(",
                Loops::threads, ") entry(const __grid_constant__ Formula::Loops loops) {\n",
                "  cuda::", loop_name(plan), "<Formula>(loops);\n", "}\n");
}

Loops loops_of(const Evaluation& plan) {
    Loops loops{.outputs = plan.outputs(), .terms = plan.terms()};
    std::ranges::copy(plan.shape, loops.shape);
    if (wants_divisors(plan)) std::ranges::transform(plan.shape, loops.divisors, Divisor::of);
    if (plan.alarm.buffer != nullptr) loops.alarm = reinterpret_cast<int64_t*>(plan.alarm.data());
    int64_t* word = loops.words;
    for (const Element& constant : plan.program.constants)
        word = std::ranges::copy(constant.as<std::array<int64_t, 2>>(), word).out;
    for (size_t i = 0; i <= plan.inputs.size(); ++i) {
        const Evaluation::Operand& operand = i == 0 ? plan.output : plan.inputs[i - 1];
        *word++ = static_cast<int64_t>(device_pointer(operand.data()));
        word = std::ranges::copy(operand.strides, word).out;
    }
    return loops;
}

}  // namespace

void CudaQueue::evaluate(const Evaluation& evaluation) {
    if (copy_region(evaluation)) return;
    CUfunction kernel = cuda_device().compiler.kernel(loop_name(evaluation) + evaluation.key(),
                                                      [&] { return kernel_source(evaluation); });
    Loops loops = loops_of(evaluation);
    if (evaluation.reducer == Reducer::none) {
        return launch(
            kernel,
            {std::min<int64_t>(divide_up(loops.outputs, Loops::threads * Loops::batch), INT32_MAX), 1, Loops::threads},
            loops);
    }

    // An output has as many threads as can each take a few batches of its terms.
    constexpr int64_t least_terms = 4 * Loops::batch;
    const auto power_of_two = [](int64_t wanted, int most) {
        return static_cast<int>(std::bit_ceil<uint64_t>(std::min<int64_t>(wanted, most)));
    };
    const Shape& strides = evaluation.inputs[evaluation.largest_input].strides;
    const bool is_narrow =
        evaluation.kept == 1 && strides[0] != 0 && std::abs(strides[0]) < std::abs(strides[strides.rank() - 1]);
    loops.side_by_side = is_narrow || evaluation.walks_outputs();
    int sharers = power_of_two(divide_up(loops.terms, least_terms),
                               Loops::threads / (loops.side_by_side ? power_of_two(loops.outputs, 32) : 1));
    // A warp that reads from fewer rows at once makes better use of the cache.
    if (!loops.side_by_side && sharers == 2) sharers = 4;
    loops.across = Loops::threads / sharers;
    const int64_t full_grid = 8 * device.integer(CULVERT_DEVICE_PROCESSORS);
    const int64_t blocks = std::min(divide_up(loops.outputs, loops.across), 4 * full_grid);
    // Too few outputs to fill the device share their terms among several blocks.
    const int64_t segments = std::min(full_grid / blocks, divide_up(loops.terms, least_terms * sharers));
    if (segments <= 1) return launch(kernel, {blocks, 1, Loops::threads}, loops);
    const std::shared_ptr<Buffer> partials = allocate(segments * loops.outputs * largest_total);
    loops.partials = partials->address();
    launch(kernel, {blocks, segments, Loops::threads}, loops);
    loops.segments = segments;
    loops.across = Loops::threads / power_of_two(divide_up(segments, Loops::batch), Loops::threads);
    launch(kernel, {divide_up(loops.outputs, loops.across), 1, Loops::threads}, loops);
}

}  // namespace culvert::cuda
