// The ways to make one value of many, for the host compiler and NVRTC alike.
#pragma once

#include "expression/scalar_functions.hpp"

namespace culvert::primitives {

enum class Combine : uint8_t { replace, add, multiply, minimum, maximum };

/// A Total for values of one of the types that formulas compute in. Floating-point ones are kept in double precision.
template <Combine How, class T>
struct Combined {
    static auto widened(T x) {
        if constexpr (is_integer_v<T>) {
            return x;
        } else {
            return wide(x);
        }
    }

    using Kept = decltype(widened(T{}));

    static Kept neutral() {
        if constexpr (How == Combine::add) {
            // Only a negative zero leaves the sign of every other zero alone.
            return scalar::negate(Kept{});
        } else if constexpr (How == Combine::multiply) {
            return convert<Kept>(1);
        } else {
            const auto infinity = same_bits<double>(uint64_t{0x7ff} << 52);
            return convert<Kept>(How == Combine::minimum ? infinity : -infinity);
        }
    }

    friend Combined operator+(Combined a, Combined b) {
        if constexpr (How == Combine::add) {
            return {scalar::add(a.value, b.value)};
        } else if constexpr (How == Combine::multiply) {
            return {scalar::multiply(a.value, b.value)};
        } else {
            return {How == Combine::minimum ? scalar::minimum(a.value, b.value) : scalar::maximum(a.value, b.value)};
        }
    }

    Kept value = neutral();
};

}  // namespace culvert::primitives
