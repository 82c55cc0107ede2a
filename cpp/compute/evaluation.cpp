#include "compute/evaluation.hpp"

namespace culvert {

std::string Evaluation::key() const {
    std::string bytes;
    bytes.reserve(96 + 12 * program.instructions.size());
    const auto add = [&](auto... values) { (bytes.push_back(static_cast<char>(values)), ...); };
    add(reducer, output.type, kept, shape.rank(), inputs.size());
    for (const Operand& input : inputs) add(input.type);
    program.append_key(bytes);
    return bytes;
}

}  // namespace culvert
