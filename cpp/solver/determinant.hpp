#pragma once

#include <span>

#include "runtime/operation.hpp"

namespace culvert::solver {

/// A determinant as a fraction times a power of two, so that it has any size.
struct Determinant {
    [[nodiscard]] culvert_scalar value() const;
    [[nodiscard]] culvert_scalar sign() const;
    [[nodiscard]] double logarithm() const;

    void multiply(Complex<double> factor);

    // These wait. The vectors have its type.
    void multiply(Operation& op, const View& factors);
    void multiply_by_reflectors(Operation& op, const View& taus);

    Type type;
    Complex<double> fraction{1, 0};
    int64_t exponent = 0;
};

/// Whether a permutation takes an odd number of exchanges.
bool is_odd(std::span<const int32_t> permutation);

}  // namespace culvert::solver
