#pragma once

#include "solver/factors.hpp"
#include "solver/sparse_qr/front_plan.hpp"
#include "sparse/matrix.hpp"

namespace culvert::solver {

/// Sparse QR on the operation's device, of a matrix with the plan's pattern. `wide` says that the matrix is the adjoint
/// of the one to solve with.
std::unique_ptr<Factors> factor_by_fronts(Operation& op, const FrontPlan& plan, const sparse::Csr& matrix, bool wide,
                                          const Watchers& watchers);

}  // namespace culvert::solver
