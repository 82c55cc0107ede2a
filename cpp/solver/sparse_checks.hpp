// What the solvers ask of a sparse matrix. Each check waits.
#pragma once

#include "sparse/matrix.hpp"

namespace culvert::solver {

/// The largest size of a real or imaginary part. Refuses NaN and infinity.
double largest_value(Operation& op, const sparse::Csr& a);

/// Fails with the status unless a square matrix is Hermitian to rounding.
void require_hermitian(Operation& op, const sparse::Csr& a, culvert_status status, const char* remedy);

/// Both patterns are declared. `kept` needs no values.
void require_same_pattern(Operation& op, const sparse::Csr& kept, const sparse::Csr& a, const char* owner);

}  // namespace culvert::solver
