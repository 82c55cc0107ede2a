#pragma once

#include "solver/iterative/settings.hpp"
#include "solver/preconditioners/preconditioner.hpp"

namespace culvert::solver {

Convergence iterate(Stream& stream, culvert_iteration method, const Operator& a, const Block& b,
                    const GivenInverse& preconditioner, const Options& options, const Progress& progress,
                    const Block& x);

}  // namespace culvert::solver
