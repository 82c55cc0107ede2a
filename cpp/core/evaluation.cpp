#include "core/evaluation.hpp"

namespace culvert {

const char* step_name(Step step) {
#define CULVERT_NAME_STEP(name) #name,
    static constexpr std::array names{
        "input", "constant", CULVERT_UNARY_STEPS(CULVERT_NAME_STEP) CULVERT_BINARY_STEPS(CULVERT_NAME_STEP) "select"};
#undef CULVERT_NAME_STEP
    return names.at(static_cast<size_t>(step));
}

std::string Evaluation::key() const {
    std::string bytes;
    const auto add = [&](auto... values) { (bytes.push_back(static_cast<char>(values)), ...); };
    add(reducer, type, output.type, kept, shape.rank(), inputs.size(), constants.size());
    for (const Operand& input : inputs) add(input.type);
    for (const auto [step, index] : program) add(step, index);
    return bytes;
}

std::string Evaluation::statements(const char* prefix, const std::function<std::string(Instruction)>& push) const {
    std::string lines;
    std::vector<int> stack;
    for (int number = 0; const Instruction instruction : program) {
        std::string operands;
        for (int left = arity(instruction.step); left > 0; --left) {
            operands = text(left > 1 ? ", v" : "v", stack.back(), operands);
            stack.pop_back();
        }
        lines +=
            text("    const Value v", number, " = ",
                 operands.empty() ? push(instruction) : text(prefix, step_name(instruction.step), "(", operands, ")"),
                 ";\n");
        stack.push_back(number++);
    }
    return text(lines, "    return v", stack.back(), ";\n");
}

}  // namespace culvert
