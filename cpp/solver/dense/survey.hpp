// All that choosing a method and a scaling asks of a dense matrix, found with one wait.
#pragma once

#include "solver/problem.hpp"

namespace culvert::solver {

struct Survey {
    /// The matrix is not empty. It refuses NaN and infinity. The method says what else is wanted.
    Survey(Operation& op, const View& a, culvert_method method);

    Lines row_maxima;

    // Unless the method is Cholesky: the columns' maxima, once the rows are multiplied by some factors. Those balance
    // the rows, unless the matrix is tall.
    Lines row_factors;
    Lines column_maxima;

    // If the method is or may be Cholesky: the diagonal's real parts, and an entry that differs from its mirror image's
    // conjugate by more than rounding, where the diagonal is scaled to about 1.
    Lines diagonal;
    std::optional<Position> asymmetry;
};

}  // namespace culvert::solver
