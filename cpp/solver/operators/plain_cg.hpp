#pragma once

#include "solver/operators/approximation.hpp"

namespace culvert::solver {

struct PlainSolve {
    enum class End : uint8_t { converged, indefinite, unfinished };

    End end;
    int64_t steps;
    Block x;
};

/// Conjugate gradients for a set-up's own use, with no checks, and with a wait for each scalar. `b` is a packed column
/// in double precision. The tolerance is for the recurrence's residual, with the diagonal scaled to 1.
PlainSolve plain_cg(Operation& op, const sparse::Csr& a, const Approximation& preconditioner, const View& b,
                    double tolerance, int64_t most_steps);

}  // namespace culvert::solver
