#pragma once

#include "solver/factors.hpp"
#include "solver/residual.hpp"

namespace culvert::solver {

/// Whether the method below can take a matrix, in the memory that it may use and in some seconds.
bool affords_pivoted_qr(const Budget& budget, const Shape& shape);

/// QR that exchanges both rows and columns, so that a light row of a tall matrix, or column of a wide one, keeps its
/// own precision beside heavy ones. No vendor has it, so it is dense, and runs on the host in double precision.
std::unique_ptr<Factors> factor_pivoted_qr(Operation& op, const ScaledMatrix& matrix, Type type, const Shape& shape);

}  // namespace culvert::solver
