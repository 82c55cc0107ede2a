#pragma once

#include "sparse/matrix.hpp"

namespace culvert::solver {

/// A matrix times two to a power. One of ordinary size is left as it is, and shares its values.
struct Balanced : sparse::Csr {
    int exponent = 0;

    /// Whether its rows differ so much in size that a residual's plain length tells nothing of the light ones.
    bool is_uneven = false;

    /// The largest entry of the lightest row that is not zero, once balanced.
    double lightest = 0;
};

/// The largest real or imaginary part in each row, in float64, or infinity if one is not finite.
Block row_sizes(Operation& op, const sparse::Csr& a);

/// Refuses NaN and infinity. It waits.
Balanced balance(Operation& op, const sparse::Csr& a, const char* name = "a");

/// The same pattern with values of a type, which are shared if they have it.
sparse::Csr in_type(Operation& op, const sparse::Csr& a, Type type);

}  // namespace culvert::solver
