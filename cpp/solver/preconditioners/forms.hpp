// The forms that an approximate inverse takes, but for multigrid's and those of exact incomplete factors.
#pragma once

#include "solver/factoring/factoring.hpp"
#include "solver/operators/approximation.hpp"
#include "solver/operators/operator.hpp"

namespace culvert::solver {

using Made = std::shared_ptr<Approximation>;

/// Multiplies each row by its element of a vector.
Made by_diagonal(Block inverse);

/// Multiplies by one square matrix, or by two in turn.
Made by_products(std::vector<sparse::Csr> factors);

/// Solves once, with no refinement.
Made by_factors(const Factored& factors);

Made by_operator(const Operator& inverse);

/// Serves the matrix times two to a power, in a type that may have a higher precision. With weights, that matrix has
/// each row multiplied by its own. They may be empty.
SharedApproximation adapted(SharedApproximation inner, Type type, int exponent = 0, Block row_weights = {});

/// Takes from its results their parts along some orthonormal columns, and with `both_sides` from its arguments too.
/// `inner` may be null.
SharedApproximation projected(SharedApproximation inner, Block basis, bool both_sides);

/// x -= basis basisᴴ x.
void project_out(Operation& op, const View& basis, const View& x);

}  // namespace culvert::solver
