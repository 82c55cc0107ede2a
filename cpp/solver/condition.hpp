#pragma once

#include "solver/factors.hpp"

namespace culvert::solver {

/// Estimates the 1-norm of the inverse, or pseudo-inverse, from a few solves, by the method of Hager and Higham. The
/// estimate is never too high. It is infinite or NaN if a solve overflows.
double estimate_inverse_norm(Operation& op, const Factors& factors, Type type, const Shape& shape);

}  // namespace culvert::solver
