// Products and solves whose error does not grow with the length of a row or a column.
#pragma once

#include "sparse/backend.hpp"
#include "sparse/product_jobs.hpp"

namespace culvert::sparse {

template <class T>
Dense<T> dense(const View& view) {
    const bool matrix = view.rank() == 2;
    return {view.data<T>(), view.rows(), matrix ? view.columns() : 1, view.strides[0], matrix ? view.strides[1] : 0};
}

/// y = alpha a x + beta y, for arguments that Routines::multiply takes.
void multiply_by_rows(Operation& op, const Coefficient& alpha, const Csr& a, const View& x, const Coefficient& beta,
                      const View& y);

/// The same with aᵀ, or with aᴴ.
void multiply_by_columns(Operation& op, const Coefficient& alpha, const Csr& a, bool conjugated, const View& x,
                         const Coefficient& beta, const View& y);

/// A triangular system in which each piece of a long row's sum is an unknown of its own. With S as `selection`, the
/// solution of the first system for b is S lower⁻¹ Sᵀ b.
struct ShortRows {
    Csr lower;
    Csr selection;
};

/// It waits. No row has more than `longest` entries beside its diagonal.
ShortRows with_short_rows(Operation& op, const Csr& a, blas::Part part, Index longest);

}  // namespace culvert::sparse
