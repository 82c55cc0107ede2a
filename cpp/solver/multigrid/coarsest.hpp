#pragma once

#include "solver/multigrid/level.hpp"

namespace culvert::solver::multigrid {

/// The most rows of a level that is solved by its inverse.
inline constexpr int64_t most_inverted = 96;

/// The inverse, in a type and with every entry stored. If the matrix is singular within its blur, it is that of a
/// largest regular part, with zeros for the other unknowns. It clears `is_positive` at a negative pivot, and waits.
sparse::Csr invert(Operation& op, const Equations& level, Type type, bool& is_positive);

}  // namespace culvert::solver::multigrid
