#pragma once

#include <functional>

#include "solver/iterative/preconditioner.hpp"

namespace culvert::solver {

struct Convergence {
    int64_t steps = 0;
    double residual = 0;  // The true one, relative to b.
};

/// Returns whether to go on. It may be empty.
using Progress = std::function<bool(int64_t steps, double residual)>;

/// `preconditioner` may be null.
Convergence iterate(Stream& stream, culvert_iteration method, const sparse::Csr& a, const Block& b,
                    const Preconditioner* preconditioner, const Options& options, const Progress& progress,
                    const Block& x);

}  // namespace culvert::solver
