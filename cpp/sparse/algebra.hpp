// Operations on a sparse matrix whose results are dense.
#pragma once

#include "blas/reduction.hpp"
#include "blas/triangle.hpp"
#include "runtime/result.hpp"
#include "sparse/matrix.hpp"

namespace culvert::sparse {

struct Form {
    bool transposed = false;
    bool conjugated = false;
};

Form to_form(culvert_form value);

void multiply(Stream& stream, const Scalar& alpha, const Csr& a, Form form, const Block& x, const Scalar& beta,
              Result y);

/// y = alpha a x + beta y, for checked vectors or matrices in any layout.
void multiply(Operation& op, const Coefficient& alpha, const Csr& a, Form form, const View& x, const Coefficient& beta,
              const View& y);

/// y = a x.
void multiply(Operation& op, const Csr& a, const View& x, const View& y);

/// c -= a b.
void subtract_product(Operation& op, const Csr& a, const View& b, const View& c);

void solve_triangular(Stream& stream, blas::Part part, const Csr& a, Form form, const Block& b, Result x);

culvert_scalar norm(Stream& stream, const Csr& a, culvert_norm kind, const blas::Destination& result);

/// A norm, to a view with no axes.
void norm(Operation& op, const Csr& a, culvert_norm kind, const View& result);

void diagonal(Stream& stream, const Csr& a, Result diagonal);
void diagonal(Operation& op, const Csr& a, const View& diagonal);

Block to_dense(Stream& stream, const Csr& a);
void to_dense(Stream& stream, const Csr& a, const Block& dense);

void to_csr(Stream& stream, const Csr& a, Result offsets, Result column_indices, Result values);
void to_coo(Stream& stream, const Csr& a, Result row_indices, Result column_indices, Result values);

/// Refuses a dense matrix that is past the budget.
void require_affordable_dense(const Budget& budget, int64_t rows, int64_t columns, Type type);

}  // namespace culvert::sparse
