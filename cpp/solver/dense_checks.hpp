// What the solvers ask of a dense matrix that is not empty. Each check waits.
#pragma once

#include "core/elementwise.hpp"
#include "solver/problem.hpp"

namespace culvert::solver {

/// Computes a formula, or its maxima along the axes that the shape lacks, on the host.
Lines to_lines(Operation& op, const Expression& expression, const Shape& shape);

/// The largest magnitude in each row. Refuses NaN and infinity.
Lines finite_row_maxima(Operation& op, const View& a);

/// An entry of a square matrix that differs from its mirror image's conjugate by more than a tolerance.
std::optional<Position> find_asymmetry(Operation& op, const View& a, double tolerance);

/// Runs routine(failure), and gives the pivot, from 0, that it reports, or -1.
template <class F>
int64_t failed_pivot(Operation& op, F routine) {
    const Block failure = op.allocate(Type::int32, {});
    routine(failure);
    return to_host<int32_t>(op, failure)[0] - 1;
}

}  // namespace culvert::solver
