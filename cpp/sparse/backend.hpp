#pragma once

#include "sparse/matrix.hpp"

namespace culvert::sparse {

/// What a back end fills. The matrix has entries, dense arrays are packed and row-major, no output overlaps an
/// input, and coefficients are on the host.
class Routines : public Extension {
public:
    static constexpr culvert_library library = CULVERT_LIBRARY_SPARSE;

    /// y = alpha a x + beta y, or the same with the transpose of `a`.
    virtual void multiply(const Coefficient& alpha, const Csr& a, bool transposed, const View& x,
                          const Coefficient& beta, const View& y) = 0;

    virtual void to_dense(const Csr& a, const View& dense) = 0;
};

}  // namespace culvert::sparse
