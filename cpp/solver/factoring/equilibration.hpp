// Scalings that look at every entry of a matrix, on the host. They serve where the largest entry of each line misleads:
// in a sparse matrix whose rows and columns are both in mixed units, a row's largest entry tells of its column.
#pragma once

#include <optional>

#include "oversight/watch.hpp"
#include "solver/levels.hpp"
#include "solver/scaling.hpp"

namespace culvert::solver {

/// Makes the entries as alike in size as it can, and then brings each line's largest to about 1. The scaled matrix is
/// the same whatever units the matrix came in.
Scaling geometric_scaling(const Levels& levels);

/// For a square matrix: brings to about 1 the entries, one in each row and column, that have the largest product, and
/// all others below that. Many scalings do, and it finds one near the given exponents of the columns. There is none if
/// the pattern alone makes the matrix singular.
std::optional<Scaling> matched_scaling(const Levels& levels, const Lines& start, const Watchers& watchers);

}  // namespace culvert::solver
