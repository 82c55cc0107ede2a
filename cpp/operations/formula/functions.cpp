#include "operations/formula/functions.hpp"

namespace culvert::operations {
namespace {

using Named = std::pair<std::string_view, Opcode>;

#define CULVERT_NAMED(name) {#name, Opcode::name},
constexpr auto opcodes_by_name =
    std::to_array<Named>({{"abs", Opcode::magnitude},
                          {"conj", Opcode::conjugate},
                          {"real", Opcode::real},
                          {"imag", Opcode::imaginary},
                          {"min", Opcode::minimum},
                          {"max", Opcode::maximum},
                          {"round", Opcode::rint},
                          {"sign", Opcode::sign},
                          {"remainder", Opcode::floor_remainder},
                          {"xor", Opcode::bit_xor},
                          {"bitwise_xor", Opcode::bit_xor},
                          {"isnan", Opcode::is_nan},
                          {"isinf", Opcode::is_infinite},
                          {"isfinite", Opcode::is_finite},
                          CULVERT_ROUNDING_FUNCTIONS(CULVERT_NAMED) CULVERT_REAL_FUNCTIONS(CULVERT_NAMED)
                              CULVERT_REAL_PAIR_FUNCTIONS(CULVERT_NAMED)});

}  // namespace

std::optional<FormulaFunction> formula_function(std::string_view name) {
    using Operands = std::span<const Expression>;
    if (const auto* found = std::ranges::find(opcodes_by_name, name, &Named::first); found != opcodes_by_name.end()) {
        const Opcode opcode = found->second;
        return {{arity(opcode),
                 [opcode](Operands x) { return x.size() == 1 ? x[0].then(opcode) : x[0].then(opcode, x[1]); }}};
    }
    if (name == "where") return {{3, [](Operands x) { return select(x[0], x[1], x[2]); }}};
    if (name == "clip") return {{3, [](Operands x) { return maximum(x[0], x[1]).then(Opcode::minimum, x[2]); }}};
    for (culvert_type type = 1; is_type(type); ++type) {
        if (name == facts(Type{type}).name) return {{1, [type](Operands x) { return x[0].cast(Type{type}); }}};
    }
    return std::nullopt;
}

}  // namespace culvert::operations
