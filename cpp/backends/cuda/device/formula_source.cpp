#include "backends/cuda/device/formula_source.hpp"

#include "backends/cuda/kernels/loops.hpp"

namespace culvert::cuda {
namespace {

constexpr std::array loop_names{"map", "map_packs", "map_turned", "map_tiles", "reduce"};

// Past this, a formula is bound by its arithmetic, and more copies of it would only take longer to compile.
constexpr size_t longest_light_program = 48;

// Whether each row of an operand is whole packs, which are aligned.
bool lies_in_packs(const Evaluation& plan, const Evaluation::Operand& operand, int length) {
    const Shape& strides = operand.strides;
    const auto alignment = static_cast<uintptr_t>(std::min<int64_t>(16, length * size_of(operand.type)));
    return strides[plan.kept - 1] == 1 && reinterpret_cast<uintptr_t>(operand.data()) % alignment == 0 &&
           (plan.kept == 1 || plan.shape[plan.kept - 1] % length == 0) &&
           std::all_of(strides.begin(), strides.end() - 1, [&](int64_t stride) { return stride % length == 0; });
}

void try_packs(const Evaluation& plan, Walk& walk) {
    const auto streams = [&](const Evaluation::Operand& input) { return input.strides[plan.kept - 1] != 0; };
    int64_t narrowest = size_of(plan.output.type);
    int64_t widest = narrowest;
    for (const Evaluation::Operand& input : plan.inputs) {
        if (!streams(input)) continue;
        narrowest = std::min(narrowest, size_of(input.type));
        widest = std::max(widest, size_of(input.type));
    }
    if (narrowest >= 4) return;
    const int length = static_cast<int>(std::max<int64_t>(16 / widest, 4));
    const auto suits = [&](const Evaluation::Operand& operand) { return lies_in_packs(plan, operand, length); };
    if (!suits(plan.output) ||
        std::ranges::any_of(plan.inputs, [&](const auto& in) { return streams(in) && !suits(in); }))
        return;
    walk.kind = Walk::Kind::packs;
    walk.batch = static_cast<uint8_t>(length);
    for (size_t i = 0; i < plan.inputs.size(); ++i) walk.repeated |= streams(plan.inputs[i]) ? 0 : 1 << i;
}

// Where an input lies across the output, one of the two would waste most of each fetch.
Walk::Kind kind_for_crossing(const Evaluation& plan) {
    const int64_t rows = plan.shape[plan.kept - 2];
    const int64_t columns = plan.shape[plan.kept - 1];
    const auto lies_along = [&](const Evaluation::Operand& input) {
        return !plan.lies_across(input) && input.strides[plan.kept - 1] != 0 && input.strides[plan.kept - 2] != 0;
    };
    if (plan.program.stores.empty() && std::ranges::none_of(plan.inputs, lies_along))
        return 4 * rows * columns >= Loops::turned_tile(size_of(plan.output.type)) ? Walk::Kind::turned
                                                                                   : Walk::Kind::map;
    return std::min(rows, columns) >= 16 ? Walk::Kind::tiles : Walk::Kind::map;
}

bool is_packed(const Walk& walk, size_t input) {
    return walk.kind == Walk::Kind::packs && (walk.repeated >> input & 1) == 0;
}

std::string value_source(const Walk& walk, const Instruction& instruction, const std::string& operands) {
    const char* type = facts(instruction.type).source_name;
    const int index = instruction.index;
    switch (instruction.opcode) {
        case Opcode::input: return text("convert<", type, ">(held.at", index, is_packed(walk, index) ? "[lane])" : ")");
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

}  // namespace

Walk::Walk(const Evaluation& plan)
    : is_short((plan.kept > 1 || plan.shape.rank() > plan.kept + 1) &&
               std::max(plan.outputs(), plan.terms()) <= INT32_MAX) {
    const bool is_light = plan.program.instructions.size() <= longest_light_program;
    if (plan.reducer != Reducer::none) {
        kind = Kind::reduce;
    } else if (std::ranges::any_of(plan.inputs, [&](const auto& input) { return plan.lies_across(input); })) {
        kind = kind_for_crossing(plan);
    } else if (is_light && plan.program.stores.empty()) {
        try_packs(plan, *this);
    }
    const bool is_narrow = !plan.inputs.empty() && size_of(plan.inputs[plan.largest_input].type) < 4;
    const bool is_plain = kind == Kind::map || kind == Kind::reduce;
    if (is_light && plan.inputs.size() <= 3 &&
        (kind == Kind::turned ? size_of(plan.output.type) <= 8 : is_plain && is_narrow))
        batch = 8;
}

std::string formula_source(const Evaluation& plan, const Walk& walk) {
    const Dataflow::Dialect dialect{
        .type_name = [](Type type) { return facts(type).source_name; },
        .value = [&](const Instruction& instruction, Type /*last_operand*/,
                     const std::string& operands) { return value_source(walk, instruction, operands); },
        .check =
            [](const std::string& condition, Fault fault) {
                return text("if (", condition, ".byte != 0) sound(loops.alarm, Fault{", static_cast<int>(fault), "});");
            },
        .store =
            [&](const std::string& value, Type /*type*/, int operand) {
                return text("held.at", operand, " = convert<", facts(plan.inputs[operand].type).source_name, ">(",
                            value, ");");
            }};
    std::string fields;
    std::string loads;
    std::string stores;
    for (size_t i = 0; i < plan.inputs.size(); ++i) {
        const char* type = facts(plan.inputs[i].type).source_name;
        const std::string element = text("cursor.element<", type, ">(loops, ", i + 1, ")");
        fields += is_packed(walk, i) ? text("cuda::Pack<", type, ", batch> at", i, "; ") : text(type, " at", i, "; ");
        if (i + plan.program.stores.size() >= plan.inputs.size()) {
            stores += text(element, " = held.at", i, "; ");
        } else {
            loads += is_packed(walk, i) ? text("held.at", i, ".load(", element, ", count); ")
                                        : text("held.at", i, " = ", element, "; ");
        }
    }
    const bool reduces = walk.kind == Walk::Kind::reduce;
    return text(
        "#include \"backends/cuda/kernels/", reduces ? "reductions" : "maps", ".cuh\"\n",
        plan.program.calls.empty() ? "" : text("#include \"", callee_prelude, "\"\n", plan.program.callees()),
        "using namespace culvert;\n", "struct Formula {\n", "  using Value = ", facts(plan.type()).source_name, ";\n",
        "  using Output = ", facts(plan.output.type).source_name, ";\n", "  static constexpr int kept = ", plan.kept,
        ", rank = ", plan.shape.rank(), ", batch = ", walk.batch, ";\n",
        reduces ? text("  static constexpr Reducer reducer{", static_cast<int>(plan.reducer), "};\n") : "",
        "  using Cursor = cuda::Cursor<rank, ", plan.program.constants.size(), ", ", plan.inputs.size() + 1,
        walk.is_short ? ", true" : ", false", ">;\n", "  using Loops = Cursor::Loops;\n", "  struct Held { ", fields,
        "};\n", "  static Held load(const Loops& loops, const Cursor& cursor, int count = 0) { Held held; ", loads,
        "return held; }\n", "  static void store(const Loops& loops, const Cursor& cursor, const Held& held) { ",
        stores, "}\n", "  static Value at(const Loops& loops, Held& held, int lane = 0) {\n",
        plan.program.statements(dialect), "  }\n", "};\n", "extern \"C\" __global__ void __launch_bounds__(",
        Loops::threads, ") entry(const __grid_constant__ Formula::Loops loops) {\n",
        "  cuda::", loop_names.at(static_cast<size_t>(walk.kind)), "<Formula>(loops);\n", "}\n");
}

}  // namespace culvert::cuda
