#pragma once

#include "solver/elimination/plan.hpp"
#include "sparse/matrix.hpp"

namespace culvert::solver {

/// Finds pivots that are stable for a matrix, by factoring it on the CPU and keeping nothing but their order. It
/// follows a plan's fronts, but may take any of a front's pivots, and passes up those that are too small. Refuses a
/// matrix with a column that comes to be zero.
Pivots rehearse(Operation& op, const EliminationPlan& plan, const sparse::Csr& matrix, Mirror mirror,
                const Watchers& watchers);

}  // namespace culvert::solver
