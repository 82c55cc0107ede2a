// What the solvers ask of a sparse matrix. Each check waits.
#pragma once

#include "solver/symmetry.hpp"
#include "sparse/matrix.hpp"

namespace culvert::solver {

/// An entry of a square matrix that differs from its mirror image's conjugate by more than rounding in a type.
std::optional<Position> find_asymmetry(Operation& op, const sparse::Csr& a, Type rounded);

/// Fails with the status unless a square matrix is Hermitian to rounding.
void require_hermitian(Operation& op, const sparse::Csr& a, culvert_status status, const char* remedy);

/// Both patterns are declared. `kept` needs no values.
void require_same_pattern(Operation& op, const sparse::Csr& kept, const sparse::Csr& a, const char* owner);

}  // namespace culvert::solver
