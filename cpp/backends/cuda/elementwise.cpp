// Turns the element-wise engine's programs into kernels. Only types and structure go into the source, so new sizes,
// strides and constants never recompile.
#include "backends/cuda/kernels/loops.hpp"
#include "backends/cuda/queue.hpp"
#include "core/evaluation.hpp"

namespace culvert::cuda {
namespace {

const char* function_name(Step step) {
    switch (step) {
        case Step::conjugate: return "conjugate";
        case Step::magnitude: return "magnitude";
        case Step::add: return "add";
        case Step::subtract: return "subtract";
        case Step::multiply: return "multiply";
        case Step::divide: return "divide";
        case Step::where: return "where";
        case Step::weigh: return "weigh";
        case Step::maximum: return "maximum";
        case Step::input:
        case Step::constant: break;
    }
    return "";
}

std::string formula_text(const Evaluation& plan) {
    std::vector<std::string> stack;
    int input = 0;
    int constant = 0;
    for (const Step step : plan.program) {
        if (step == Step::input) {
            const char* type = facts(plan.inputs[input].type).source_name;
            stack.push_back(text("convert<Value>(cursor.element<", type, ">(loops, ", ++input, "))"));
        } else if (step == Step::constant) {
            stack.push_back(text("same_bits<Value>(loops.constants[", constant++, "])"));
        } else {
            std::string right;
            if (arity(step) == 2) {
                right = ", " + stack.back();
                stack.pop_back();
            }
            stack.back() = text("steps::", function_name(step), "(", stack.back(), right, ")");
        }
    }
    return stack.back();
}

// Whether an input lies across the output, as in a transposition, so that one of them would waste most of each fetch.
bool wants_tiles(const Evaluation& plan) {
    const int last = plan.kept - 1;
    if (plan.reducer != Reducer::none || last < 1 || std::min(plan.shape[last], plan.shape[last - 1]) < 16)
        return false;
    return std::ranges::any_of(plan.inputs, [&](const Evaluation::Operand& input) {
        return input.strides[last - 1] != 0 && std::abs(input.strides[last - 1]) < std::abs(input.strides[last]);
    });
}

const char* loop_name(const Evaluation& plan) {
    if (plan.reducer != Reducer::none) return "reduce";
    return wants_tiles(plan) ? "map_tiles" : "map";
}

std::string kernel_source(const Evaluation& plan) {
    const bool sums = plan.reducer == Reducer::sum;
    return text("#include \"backends/cuda/kernels/elementwise.cuh\"\n", "using namespace culvert;\n",
                "struct Formula {\n", "  using Value = ", facts(plan.type).source_name, ";\n",
                "  using Output = ", facts(plan.output.type).source_name, ";\n",
                "  static constexpr int kept = ", plan.kept, ", rank = ", plan.shape.rank(),
                ", operands = ", plan.inputs.size() + 1, ";\n",
                "  static constexpr bool sums = ", sums ? "true" : "false", ";\n",
                "  static Value combine(Value a, Value b) { return steps::", sums ? "add" : "maximum", "(a, b); }\n",
                "  static Value at(const cuda::Loops& loops, const cuda::Cursor<operands>& cursor) {\n", "    return ",
                formula_text(plan), ";\n", "  }\n", "};\n",
                "extern \"C\" __global__ void entry(const __grid_constant__ cuda::Loops loops) {\n",
                "  cuda::", loop_name(plan), "<Formula>(loops);\n", "}\n");
}

// One byte for each thing that goes into the source.
std::string kernel_key(const Evaluation& plan) {
    std::string key = loop_name(plan);
    const auto add = [&](auto... values) { (key.push_back(static_cast<char>(values)), ...); };
    add(plan.reducer, plan.type, plan.output.type, plan.kept, plan.shape.rank(), plan.inputs.size());
    for (const Evaluation::Operand& input : plan.inputs) add(input.type);
    for (const Step step : plan.program) add(step);
    return key;
}

Loops loops_of(const Evaluation& plan) {
    Loops loops{};
    std::ranges::copy(plan.shape, loops.shape);
    for (size_t i = 0; i <= plan.inputs.size(); ++i) {
        const Evaluation::Operand& operand = i == 0 ? plan.output : plan.inputs[i - 1];
        loops.data[i] = operand.data;
        std::ranges::copy(operand.strides, loops.strides[i]);
    }
    std::ranges::transform(plan.constants, loops.constants, &Element::as<Complex<double>>);
    loops.outputs = plan.outputs();
    loops.terms = plan.terms();
    return loops;
}

// Reduces the partial results, which lie one row of the grid after another.
Evaluation second_pass(const Evaluation& plan, std::byte* partials, int64_t segments) {
    Evaluation result{{Step::input}, plan.type, {}, plan.shape, plan.kept, plan.reducer, plan.output, {}};
    while (result.shape.rank() > plan.kept) result.shape.erase(plan.kept);
    Shape strides = View::packed(plan.type, result.shape).strides;
    result.shape.insert(plan.kept, segments);
    strides.insert(plan.kept, plan.outputs());
    result.inputs.push_back({plan.type, partials, strides});
    return result;
}

}  // namespace

void CudaQueue::evaluate(const Evaluation& evaluation) {
    if (copy_region(evaluation)) return;
    CUfunction kernel =
        cuda_device().compiler.kernel(kernel_key(evaluation), [&] { return kernel_source(evaluation); });
    Loops loops = loops_of(evaluation);
    const int64_t full_grid = 8 * device.integer(CULVERT_DEVICE_PROCESSORS);
    if (evaluation.reducer == Reducer::none) {
        return launch(kernel, {std::min(divide_up(loops.outputs, Loops::threads), 8 * full_grid), 1, Loops::threads},
                      loops);
    }

    loops.across = evaluation.walks_outputs() || (loops.terms <= 8 && loops.outputs > 1) ? 32 : 1;
    const int64_t blocks = std::min(divide_up(loops.outputs, loops.across), full_grid);
    // Too few outputs to fill the device share their terms among several blocks.
    constexpr int64_t least_terms_per_thread = 16;
    const int64_t segments =
        std::min(full_grid / blocks, divide_up(loops.terms, least_terms_per_thread * Loops::threads / loops.across));
    if (segments == 1) return launch(kernel, {blocks, 1, Loops::threads}, loops);
    const std::shared_ptr<Buffer> partials = allocate(segments * loops.outputs * size_of(evaluation.type));
    loops.partials = partials->address();
    launch(kernel, {blocks, segments, Loops::threads}, loops);
    evaluate(second_pass(evaluation, partials->address(), segments));
}

}  // namespace culvert::cuda
