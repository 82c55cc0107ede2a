#pragma once

#include "blas/reduction.hpp"
#include "sparse/matrix.hpp"

namespace culvert::sparse {

Block multiply(Stream& stream, const Csr& a, const Block& x);
void multiply(Stream& stream, const Scalar& alpha, const Csr& a, const Block& x, const Scalar& beta, const Block& y);

culvert_scalar norm(Stream& stream, const Csr& a, culvert_norm kind, const blas::Destination& result);

Block to_dense(Stream& stream, const Csr& a);
void to_dense(Stream& stream, const Csr& a, const Block& dense);

/// c -= a b, where `b` and `c` are packed and column-major.
void subtract_product(Operation& op, const Csr& a, const View& b, const View& c);

/// A norm, to a view with no axes.
void norm(Operation& op, const Csr& a, culvert_norm kind, const View& result);

/// Refuses a dense matrix that is past the budget.
void require_affordable_dense(const Budget& budget, int64_t rows, int64_t columns, Type type);

}  // namespace culvert::sparse
