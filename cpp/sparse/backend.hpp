#pragma once

#include "blas/triangle.hpp"
#include "sparse/matrix.hpp"

namespace culvert::sparse {

/// One triangle of a matrix, made ready to solve with. Its values must not change while this lives.
struct Substitution {
    Substitution(Csr matrix, blas::Part part) : matrix(std::move(matrix)), part(part) {}
    Substitution(const Substitution&) = delete;
    Substitution& operator=(const Substitution&) = delete;
    virtual ~Substitution() = default;

    void declare(Operation& op, const char* name) const {
        matrix.read(op, name);
        if (workspace.owner) op.write(workspace, name);
    }

    Csr matrix;
    blas::Part part;
    Block workspace;  // A solve may change it.
};

/// What a back end fills. Matrices have entries, no output overlaps an input, and coefficients are on the host.
class Routines : public Extension {
public:
    static constexpr culvert_library library = CULVERT_LIBRARY_SPARSE;

    /// The longest row whose sum is accurate, in each routine that takes dense arrays.
    struct Reach {
        Index vector;
        Index matrix;
        Index solve;
    };

    [[nodiscard]] virtual Reach reach() const = 0;

    /// y = alpha a x + beta y, for packed vectors, or for matrices that lie in rows or in columns.
    virtual void multiply(const Coefficient& alpha, const Csr& a, const View& x, const Coefficient& beta,
                          const View& y) = 0;

    /// Whether that product may also write a y that starts where this one does.
    [[nodiscard]] virtual bool can_write(const Csr& /*a*/, const View& /*y*/) const { return true; }

    /// Adds aᵀ x, or aᴴ x, to a packed row-major matrix of blas::Sum, which is given as bytes.
    virtual void add_transposed(const Csr& a, bool conjugated, const View& x, const View& sums) = 0;

    /// `dense` is packed and row-major.
    virtual void to_dense(const Csr& a, const View& dense) = 0;

    // These two wait. `products` counts the multiplications, and is not zero.
    virtual Csr transpose(Operation& op, const Csr& a) = 0;
    virtual Csr multiply(Operation& op, const Csr& a, const Csr& b, int64_t products) = 0;

    /// Unless the diagonal is a unit one, it has no zero. The vectors are packed.
    virtual std::unique_ptr<Substitution> analyse(Operation& op, const Csr& a, blas::Part part) = 0;
    virtual void substitute(const Substitution& substitution, const View& b, const View& x) = 0;
};

}  // namespace culvert::sparse
