#pragma once

#include "solver/direct/front_plan.hpp"
#include "solver/factors.hpp"
#include "sparse/matrix.hpp"

namespace culvert::solver {

/// Sparse Cholesky or QR on the operation's device, of a matrix with the plan's pattern. `wide` says that the matrix
/// is the adjoint of the one to solve with.
std::unique_ptr<Factors> factor_by_fronts(Operation& op, const FrontPlan& plan, const sparse::Csr& matrix, double shift,
                                          bool wide);

}  // namespace culvert::solver
