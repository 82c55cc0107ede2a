// What the solvers ask of a dense matrix that is not empty. Each check waits.
#pragma once

#include "compute/elementwise.hpp"
#include "solver/problem.hpp"

namespace culvert::solver {

/// Computes a formula, or its maxima along the axes that the shape lacks, on the host.
Lines to_lines(Operation& op, const Expression& expression, const Shape& shape);

/// The largest magnitude in each row. Refuses NaN and infinity.
Lines finite_row_maxima(Operation& op, const View& a);

/// The same for each column.
Lines finite_column_maxima(Operation& op, const View& a);

/// The largest magnitude in each column, once the rows are multiplied by their factors.
Lines column_maxima(Operation& op, const View& a, const Lines& row_factors);

/// The first entry that is NaN or infinite.
std::optional<Position> find_not_finite(Operation& op, const View& a);

/// Refuses a result that is too large for its type.
void require_no_overflow(Operation& op, const View& result, const char* name);

Levels levels_of(Operation& op, const View& a);

/// An entry of a square matrix that differs from its mirror image's conjugate by more than a tolerance.
std::optional<Position> find_asymmetry(Operation& op, const View& a, double tolerance);

/// Runs routine(failure), and gives the pivot, from 0, that it reports, or -1.
template <class F>
int64_t failed_pivot(Operation& op, F routine) {
    const Block failure = op.allocate(Type::int32, {});
    routine(failure);
    return to_host<int32_t>(op, failure)[0] - 1;
}

/// The same for an iteration, whose failure is an error.
template <class F>
void converge(Operation& op, const char* what, F routine) {
    if (failed_pivot(op, routine) >= 0)
        fail(CULVERT_NOT_CONVERGED, "the iteration for the ", what, " did not converge");
}

}  // namespace culvert::solver
