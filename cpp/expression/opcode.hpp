// The names of what an expression does, and of the instructions that it is lowered to.
#pragma once

#include "base/type.hpp"
#include "expression/scalar_functions.hpp"

namespace culvert {

/// Stands where a type does not apply, or is yet to be worked out.
inline constexpr auto no_type = static_cast<Type>(0);

#define CULVERT_LIST_OPCODE(name) name,
enum class Opcode : uint8_t {
    // These have no operands. A kernel gets a constant as an argument, and has a literal in its source.
    input,
    constant,
    literal,

    convert,
    // The functions of scalar_functions.hpp.
    CULVERT_UNARY_OPCODES(CULVERT_LIST_OPCODE) CULVERT_BINARY_OPCODES(CULVERT_LIST_OPCODE) select,

    // Only an expression has the rest, which are lowered to those above.
    square,
    whole_power,
    sign,
    is_nan,
    is_infinite,
    is_finite,
    logical_not,
    both,
    either,
    with_faults,  // Values, and for each the number of the Fault that spoiled it, or 0.

    call,  // Both have this. With one operand, the second is the first again.
};
#undef CULVERT_LIST_OPCODE

constexpr bool is_leaf(Opcode opcode) { return opcode <= Opcode::literal; }
constexpr bool is_rounding(Opcode opcode) { return opcode >= Opcode::floor && opcode <= Opcode::rint; }
constexpr bool is_comparison(Opcode opcode) { return opcode >= Opcode::less && opcode <= Opcode::unequal; }
constexpr bool is_shift(Opcode opcode) { return opcode == Opcode::shift_left || opcode == Opcode::shift_right; }
constexpr bool is_bitwise(Opcode opcode) {
    return opcode == Opcode::bit_not || (opcode >= Opcode::bit_and && opcode <= Opcode::bit_xor);
}

/// Whether it is one of the C library's functions that give fractions.
constexpr bool is_real_function(Opcode opcode) {
    return (opcode >= Opcode::sqrt && opcode < Opcode::add) || (opcode >= Opcode::pow && opcode < Opcode::select);
}

constexpr int arity(Opcode opcode) {
    if (is_leaf(opcode)) return 0;
    if (opcode == Opcode::select) return 3;
    return (opcode >= Opcode::add && opcode < Opcode::select) || opcode >= Opcode::both ? 2 : 1;
}

/// The name of a function of scalar_functions.hpp.
const char* opcode_name(Opcode opcode);

}  // namespace culvert
