// What a lambda can do with numbers. Each means the same in Java and C#: integers wrap, shift counts are masked, and a
// minimum keeps a NaN.
#pragma once

#include <optional>
#include <string_view>

#include "base/type.hpp"

namespace culvert::lambda {

// The name, the number of operands, the numbers that it takes, and what it gives. `library` is the C library's function
// of that name, and the others with no sign of their own are in prelude.cl.
#define CULVERT_LAMBDA_OPS(X)                    \
    X(add, 2, any, same, "+")                    \
    X(subtract, 2, any, same, "-")               \
    X(multiply, 2, any, same, "*")               \
    X(divide, 2, any, same, "/")                 \
    X(modulo, 2, any, same, "%")                 \
    X(divide_unsigned, 2, whole, same, "")       \
    X(modulo_unsigned, 2, whole, same, "")       \
    X(negate, 1, any, same, "-")                 \
    X(bit_and, 2, whole, same, "&")              \
    X(bit_or, 2, whole, same, "|")               \
    X(bit_xor, 2, whole, same, "^")              \
    X(shift_left, 2, whole, same, "")            \
    X(shift_right, 2, whole, same, "")           \
    X(shift_unsigned, 2, whole, same, "")        \
    X(less, 2, any, integer, "<")                \
    X(at_most, 2, any, integer, "<=")            \
    X(equal, 2, any, integer, "==")              \
    X(unequal, 2, any, integer, "!=")            \
    X(below, 2, any, integer, "")                \
    X(not_above, 2, any, integer, "")            \
    X(add_overflows, 2, whole, integer, "")      \
    X(add_carries, 2, whole, integer, "")        \
    X(subtract_overflows, 2, whole, integer, "") \
    X(multiply_overflows, 2, whole, integer, "") \
    X(multiply_carries, 2, whole, integer, "")   \
    X(divide_overflows, 2, any, integer, "")     \
    X(count_ones, 1, whole, integer, "")         \
    X(leading_zeros, 1, whole, integer, "")      \
    X(trailing_zeros, 1, whole, integer, "")     \
    X(high_product, 2, whole, same, "")          \
    X(minimum, 2, any, same, "")                 \
    X(maximum, 2, any, same, "")                 \
    X(choose, 3, any, same, "")                  \
    X(same_bits, 1, any, other, "")              \
    X(strict_pow, 2, real, same, "")             \
    X(fma, 3, real, library, "")                 \
    X(fabs, 1, real, library, "")                \
    X(floor, 1, real, library, "")               \
    X(ceil, 1, real, library, "")                \
    X(rint, 1, real, library, "")                \
    X(trunc, 1, real, library, "")               \
    X(sqrt, 1, real, library, "")                \
    X(cbrt, 1, real, library, "")                \
    X(exp, 1, real, library, "")                 \
    X(expm1, 1, real, library, "")               \
    X(log, 1, real, library, "")                 \
    X(log2, 1, real, library, "")                \
    X(log10, 1, real, library, "")               \
    X(log1p, 1, real, library, "")               \
    X(sin, 1, real, library, "")                 \
    X(cos, 1, real, library, "")                 \
    X(tan, 1, real, library, "")                 \
    X(asin, 1, real, library, "")                \
    X(acos, 1, real, library, "")                \
    X(atan, 1, real, library, "")                \
    X(sinh, 1, real, library, "")                \
    X(cosh, 1, real, library, "")                \
    X(tanh, 1, real, library, "")                \
    X(asinh, 1, real, library, "")               \
    X(acosh, 1, real, library, "")               \
    X(atanh, 1, real, library, "")               \
    X(ldexp, 2, real, library, "")               \
    X(pow, 2, real, library, "")                 \
    X(atan2, 2, real, library, "")               \
    X(hypot, 2, real, library, "")               \
    X(copysign, 2, real, library, "")            \
    X(remainder, 2, real, library, "")

#define CULVERT_LIST_OP(name, ...) name,
/// `below` and `not_above` compare integers as unsigned, and are true of a NaN. `choose` takes its condition last.
enum class Op : uint8_t { CULVERT_LAMBDA_OPS(CULVERT_LIST_OP) };
#undef CULVERT_LIST_OP

struct OpFacts {
    enum class Takes : uint8_t { any, whole, real };

    /// The `other` type has the same size, and is whole if the operand is not.
    enum class Gives : uint8_t { same, integer, other, library };

    const char* name;
    int arity;
    Takes takes;
    Gives gives;
    std::string_view sign;
};

const OpFacts& facts_of(Op op);
std::optional<Op> op_named(std::string_view name);

constexpr bool is_shift(Op op) { return op >= Op::shift_left && op <= Op::shift_unsigned; }
constexpr bool is_division(Op op) { return op >= Op::divide && op <= Op::modulo_unsigned; }

/// Whether it gives only 1 or 0.
constexpr bool is_test(Op op) { return op >= Op::less && op <= Op::divide_overflows; }

/// The type in which a stored number is computed with: int32, int64, float32 or float64. Half precision is its bits.
constexpr Type working_type(Type stored) {
    if (stored == Type::float32 || stored == Type::float64) return stored;
    return size_of(stored) == 8 ? Type::int64 : Type::int32;
}

/// An integer as it is after a trip through a type.
int64_t wrapped(int64_t value, Type through);

/// The result for integers of a working type, if it is one that sizes and conditions are commonly made with.
std::optional<int64_t> fold(Op op, Type type, int64_t a, int64_t b);

}  // namespace culvert::lambda
