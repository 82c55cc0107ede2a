// Interval arithmetic over a launch's arguments, as a short list of rules that the host runs before each launch.
#pragma once

#include <span>
#include <vector>

#include "base/type.hpp"

namespace culvert::lambda {

/// It is empty if `low` is the greater, which is the range of what no item computes.
struct Range {
    [[nodiscard]] bool is_empty() const { return low > high; }

    int64_t low;
    int64_t high;
    bool wrapped;  // Whether the sum or product that gave it may have overflowed.
};

/// Makes a range from those of up to three earlier rules.
struct Rule {
    enum class Kind : uint8_t {
        any,       // Of its type.
        exactly,   // `number`.
        argument,  // The launch's value at the place `number`.

        // These are empty if an operand is.
        add,
        subtract,
        multiply,
        divide,
        modulo,
        bit_and,
        bit_or,  // Or an exclusive one.
        shift_right,
        minimum,
        maximum,
        narrow,  // It is the same if its type holds it.
        less,    // Whether the first is at most the second plus `number`.
        equal,
        up_to,  // What of the first is at most the second plus `number`.
        from,   // What of it is at least that.
        under,  // The same as `up_to` for unsigned numbers.
        except,

        either,

        // A variable that starts as the first and may become the second, which it reaches by adding the third.
        steps,

        // The sum of the first two, where the second is below the third less the first.
        sum_below,

        // Whether something is sure, as 1 or 0.
        is_inside,
        is_zero,
        is_exact,
    };

    Kind kind;
    Type type = Type::int64;
    std::array<int, 3> operands{-1, -1, -1};
    int64_t number = 0;

    friend auto operator<=>(const Rule&, const Rule&) = default;
};

/// With no arguments, each may be anything that its rule's type holds.
void evaluate(std::span<const Rule> rules, const int64_t* arguments, Range* ranges);

}  // namespace culvert::lambda
