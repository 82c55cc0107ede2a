#include "operations/formula/functions.hpp"

#include <numbers>

namespace culvert::operations {
namespace {

using Operands = std::span<const Expression>;

Expression whole(int64_t number) { return {culvert_integer(number), Source::literals}; }

template <Opcode Code>
Expression direct(Operands x) {
    if constexpr (arity(Code) == 1) return x[0].then(Code);
    return x[0].then(Code, x[1]);
}

template <Opcode Code>
Expression swapped(Operands x) {
    return x[1].then(Code, x[0]);
}

Expression choose(Operands x) { return select(x[0], x[1], x[2]); }
Expression clip(Operands x) { return maximum(x[0], x[1]).then(Opcode::minimum, x[2]); }
Expression positive(Operands x) { return x[0]; }
Expression reciprocal(Operands x) { return whole(1) / x[0]; }
Expression sign_bit(Operands x) { return whole(1).then(Opcode::copysign, x[0]).then(Opcode::less, whole(0)); }

Expression logical_xor(Operands x) {
    return x[0].then(Opcode::logical_not).then(Opcode::unequal, x[1].then(Opcode::logical_not));
}

// Two equal infinities have no difference.
Expression log_add_exp(Operands x) {
    const Expression a = x[0] / whole(1);
    const Expression b = x[1] / whole(1);
    const Expression gap = select(a.then(Opcode::equal, b), whole(0), abs(a - b));
    return maximum(a, b) + gap.then(Opcode::negate).then(Opcode::exp).then(Opcode::log1p);
}

// An infinite part outweighs a NaN in the other.
Expression absolute(Operands x) {
    if (!is_complex(x[0].type())) return abs(x[0]);
    return x[0].then(Opcode::real).then(Opcode::hypot, x[0].then(Opcode::imaginary));
}

Expression next_after(Operands x) {
    Expression next = x[0].then(Opcode::nextafter, x[1]);
    require(!is_half(next.type()), "nextafter needs float32 or float64, and has ", next.type());
    return next;
}

constexpr auto element_functions = std::to_array<ElementFunction>({
    {CULVERT_FUNCTION_ABS, "abs", 1, absolute},
    {CULVERT_FUNCTION_ACOS, "acos", 1, direct<Opcode::acos>},
    {CULVERT_FUNCTION_ACOSH, "acosh", 1, direct<Opcode::acosh>},
    {CULVERT_FUNCTION_ADD, "add", 2, direct<Opcode::add>},
    {CULVERT_FUNCTION_ASIN, "asin", 1, direct<Opcode::asin>},
    {CULVERT_FUNCTION_ASINH, "asinh", 1, direct<Opcode::asinh>},
    {CULVERT_FUNCTION_ATAN, "atan", 1, direct<Opcode::atan>},
    {CULVERT_FUNCTION_ATAN2, "atan2", 2, direct<Opcode::atan2>},
    {CULVERT_FUNCTION_ATANH, "atanh", 1, direct<Opcode::atanh>},
    {CULVERT_FUNCTION_BITWISE_AND, "bitwise_and", 2, direct<Opcode::bit_and>},
    {CULVERT_FUNCTION_BITWISE_INVERT, "bitwise_invert", 1, direct<Opcode::bit_not>},
    {CULVERT_FUNCTION_BITWISE_LEFT_SHIFT, "bitwise_left_shift", 2, direct<Opcode::shift_left>},
    {CULVERT_FUNCTION_BITWISE_OR, "bitwise_or", 2, direct<Opcode::bit_or>},
    {CULVERT_FUNCTION_BITWISE_RIGHT_SHIFT, "bitwise_right_shift", 2, direct<Opcode::shift_right>},
    {CULVERT_FUNCTION_BITWISE_XOR, "bitwise_xor", 2, direct<Opcode::bit_xor>},
    {CULVERT_FUNCTION_CBRT, "cbrt", 1, direct<Opcode::cbrt>},
    {CULVERT_FUNCTION_CEIL, "ceil", 1, direct<Opcode::ceil>},
    {CULVERT_FUNCTION_CLIP, "clip", 3, clip},
    {CULVERT_FUNCTION_CONJ, "conj", 1, direct<Opcode::conjugate>},
    {CULVERT_FUNCTION_COPYSIGN, "copysign", 2, direct<Opcode::copysign>},
    {CULVERT_FUNCTION_COS, "cos", 1, direct<Opcode::cos>},
    {CULVERT_FUNCTION_COSH, "cosh", 1, direct<Opcode::cosh>},
    {CULVERT_FUNCTION_DIVIDE, "divide", 2, direct<Opcode::divide>},
    {CULVERT_FUNCTION_EQUAL, "equal", 2, direct<Opcode::equal>},
    {CULVERT_FUNCTION_ERF, "erf", 1, direct<Opcode::erf>},
    {CULVERT_FUNCTION_ERFC, "erfc", 1, direct<Opcode::erfc>},
    {CULVERT_FUNCTION_EXP, "exp", 1, direct<Opcode::exp>},
    {CULVERT_FUNCTION_EXP2, "exp2", 1, direct<Opcode::exp2>},
    {CULVERT_FUNCTION_EXPM1, "expm1", 1, direct<Opcode::expm1>},
    {CULVERT_FUNCTION_FLOOR, "floor", 1, direct<Opcode::floor>},
    {CULVERT_FUNCTION_FLOOR_DIVIDE, "floor_divide", 2, direct<Opcode::floor_divide>},
    {CULVERT_FUNCTION_FMOD, "fmod", 2, direct<Opcode::remainder>},
    {CULVERT_FUNCTION_GREATER, "greater", 2, swapped<Opcode::less>},
    {CULVERT_FUNCTION_GREATER_EQUAL, "greater_equal", 2, swapped<Opcode::at_most>},
    {CULVERT_FUNCTION_HYPOT, "hypot", 2, direct<Opcode::hypot>},
    {CULVERT_FUNCTION_IMAG, "imag", 1, direct<Opcode::imaginary>},
    {CULVERT_FUNCTION_ISFINITE, "isfinite", 1, direct<Opcode::is_finite>},
    {CULVERT_FUNCTION_ISINF, "isinf", 1, direct<Opcode::is_infinite>},
    {CULVERT_FUNCTION_ISNAN, "isnan", 1, direct<Opcode::is_nan>},
    {CULVERT_FUNCTION_LESS, "less", 2, direct<Opcode::less>},
    {CULVERT_FUNCTION_LESS_EQUAL, "less_equal", 2, direct<Opcode::at_most>},
    {CULVERT_FUNCTION_LOG, "log", 1, direct<Opcode::log>},
    {CULVERT_FUNCTION_LOG10, "log10", 1, direct<Opcode::log10>},
    {CULVERT_FUNCTION_LOG1P, "log1p", 1, direct<Opcode::log1p>},
    {CULVERT_FUNCTION_LOG2, "log2", 1, direct<Opcode::log2>},
    {CULVERT_FUNCTION_LOGADDEXP, "logaddexp", 2, log_add_exp},
    {CULVERT_FUNCTION_LOGICAL_AND, "logical_and", 2, direct<Opcode::both>},
    {CULVERT_FUNCTION_LOGICAL_NOT, "logical_not", 1, direct<Opcode::logical_not>},
    {CULVERT_FUNCTION_LOGICAL_OR, "logical_or", 2, direct<Opcode::either>},
    {CULVERT_FUNCTION_LOGICAL_XOR, "logical_xor", 2, logical_xor},
    {CULVERT_FUNCTION_MAXIMUM, "maximum", 2, direct<Opcode::maximum>},
    {CULVERT_FUNCTION_MINIMUM, "minimum", 2, direct<Opcode::minimum>},
    {CULVERT_FUNCTION_MULTIPLY, "multiply", 2, direct<Opcode::multiply>},
    {CULVERT_FUNCTION_NEGATIVE, "negative", 1, direct<Opcode::negate>},
    {CULVERT_FUNCTION_NEXTAFTER, "nextafter", 2, next_after},
    {CULVERT_FUNCTION_NOT_EQUAL, "not_equal", 2, direct<Opcode::unequal>},
    {CULVERT_FUNCTION_POSITIVE, "positive", 1, positive},
    {CULVERT_FUNCTION_POW, "pow", 2, direct<Opcode::pow>},
    {CULVERT_FUNCTION_REAL, "real", 1, direct<Opcode::real>},
    {CULVERT_FUNCTION_RECIPROCAL, "reciprocal", 1, reciprocal},
    {CULVERT_FUNCTION_REMAINDER, "remainder", 2, direct<Opcode::floor_remainder>},
    {CULVERT_FUNCTION_ROUND, "round", 1, direct<Opcode::rint>},
    {CULVERT_FUNCTION_SIGN, "sign", 1, direct<Opcode::sign>},
    {CULVERT_FUNCTION_SIGNBIT, "signbit", 1, sign_bit},
    {CULVERT_FUNCTION_SIN, "sin", 1, direct<Opcode::sin>},
    {CULVERT_FUNCTION_SINH, "sinh", 1, direct<Opcode::sinh>},
    {CULVERT_FUNCTION_SQRT, "sqrt", 1, direct<Opcode::sqrt>},
    {CULVERT_FUNCTION_SQUARE, "square", 1, direct<Opcode::square>},
    {CULVERT_FUNCTION_SUBTRACT, "subtract", 2, direct<Opcode::subtract>},
    {CULVERT_FUNCTION_TAN, "tan", 1, direct<Opcode::tan>},
    {CULVERT_FUNCTION_TANH, "tanh", 1, direct<Opcode::tanh>},
    {CULVERT_FUNCTION_TRUNC, "trunc", 1, direct<Opcode::trunc>},
    {CULVERT_FUNCTION_WHERE, "where", 3, choose},
});

static_assert(std::ranges::is_sorted(element_functions, {}, &ElementFunction::code));

constexpr auto short_names = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"min", "minimum"}, {"max", "maximum"}, {"rint", "round"}, {"xor", "bitwise_xor"}});

}  // namespace

const ElementFunction& element_function(culvert_function code) {
    const auto* found = std::ranges::lower_bound(element_functions, code, {}, &ElementFunction::code);
    require(found != element_functions.end() && found->code == code, "function is ", code, ", which names no function");
    return *found;
}

std::optional<FormulaFunction> formula_function(std::string_view name) {
    for (const auto& [short_name, full_name] : short_names) name = name == short_name ? full_name : name;
    const auto* found = std::ranges::find(element_functions, name, &ElementFunction::name);
    if (found != element_functions.end()) return {{found->arguments, found->call}};
    for (culvert_type type = 1; is_type(type); ++type) {
        if (name == facts(Type{type}).name) return {{1, [type](Operands x) { return x[0].cast(Type{type}); }}};
    }
    return std::nullopt;
}

}  // namespace culvert::operations
