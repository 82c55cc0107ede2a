// The names of what an expression does, and of the instructions that it is lowered to.
#pragma once

#include "core/steps.hpp"
#include "core/type.hpp"

namespace culvert {

/// Stands where a type does not apply, or is yet to be worked out.
inline constexpr auto no_type = static_cast<Type>(0);

#define CULVERT_LIST_STEP(name) name,
enum class Step : uint8_t {
    // These have no operands. A kernel gets a constant as an argument, and has a literal in its source.
    input,
    constant,
    literal,

    convert,
    // The functions of steps.hpp.
    CULVERT_UNARY_STEPS(CULVERT_LIST_STEP) CULVERT_BINARY_STEPS(CULVERT_LIST_STEP) select,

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
};
#undef CULVERT_LIST_STEP

constexpr bool is_leaf(Step step) { return step <= Step::literal; }
constexpr bool is_rounding(Step step) { return step >= Step::floor && step <= Step::rint; }
constexpr bool is_comparison(Step step) { return step >= Step::less && step <= Step::unequal; }
constexpr bool is_shift(Step step) { return step == Step::shift_left || step == Step::shift_right; }
constexpr bool is_bitwise(Step step) {
    return step == Step::bit_not || (step >= Step::bit_and && step <= Step::bit_xor);
}

/// Whether it is one of the C library's functions that give fractions.
constexpr bool is_real_function(Step step) {
    return (step >= Step::sqrt && step < Step::add) || (step >= Step::pow && step < Step::select);
}

constexpr int arity(Step step) {
    if (is_leaf(step)) return 0;
    if (step == Step::select) return 3;
    return (step >= Step::add && step < Step::select) || step >= Step::both ? 2 : 1;
}

/// The name of a function of steps.hpp.
const char* step_name(Step step);

}  // namespace culvert
