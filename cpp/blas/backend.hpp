#pragma once

#include "runtime/queue.hpp"
#include "view/scalar.hpp"

namespace culvert::blas {

/// The values are BLAS's own letters.
enum class Transpose : char { none = 'N', plain = 'T', conjugate = 'C' };
enum class Triangle : char { lower = 'L', upper = 'U' };
enum class Side : char { left = 'L', right = 'R' };
enum class Diagonal : char { stored = 'N', unit = 'U' };

enum class Symmetry : uint8_t { symmetric, hermitian };
enum class Precision : uint8_t { full, tf32 };

inline Triangle opposite(Triangle triangle) { return triangle == Triangle::lower ? Triangle::upper : Triangle::lower; }
inline Side opposite(Side side) { return side == Side::left ? Side::right : Side::left; }

/// How a matrix enters a triangular product or solve. The triangle and the transposition are those of its storage.
struct Triangular {
    Side side;
    Triangle triangle;
    Transpose transpose;
    Diagonal diagonal = Diagonal::stored;
};

/// Whether BLAS can walk a vector as it lies, conjugation aside.
inline bool is_forward(const View& x) { return x.strides[0] > 0 || x.shape[0] <= 1; }
inline bool is_plain_vector(const View& x) { return is_forward(x) && !x.conjugated; }
inline int64_t step(const View& x) { return x.shape[0] > 1 ? x.strides[0] : 1; }

/// A matrix as BLAS sees it: column-major storage, and what to do to that.
struct Matrix {
    /// Whether a view has such a form.
    static bool fits(const View& a) { return is_column_major(a) || by_columns(a.transpose()); }

    static bool is_column_major(const View& a) { return by_columns(a) && !a.conjugated; }

    explicit Matrix(const View& a) : data(a.data()) {
        const bool direct = is_column_major(a);
        const View stored = direct ? a : a.transpose();
        rows = stored.rows();
        columns = stored.columns();
        leading = columns > 1 ? stored.strides[1] : rows;
        if (!direct) transpose = a.conjugated ? Transpose::conjugate : Transpose::plain;
    }

    std::byte* data;
    int64_t rows;  // Of the storage.
    int64_t columns;
    int64_t leading;
    Transpose transpose = Transpose::none;

private:
    static bool by_columns(const View& a) {
        return (a.rows() == 1 || a.strides[0] == 1) && (a.columns() == 1 || a.strides[1] >= a.rows());
    }
};

// Products take a matrix, or a batch of them along a third and last axis. A batch of one serves every product.
inline View first_of_batch(const View& a) { return a.rank() == 3 ? a.index(2, 0) : a; }
inline int64_t batch_size(const View& a) { return a.rank() == 3 ? a.shape[2] : 1; }
inline View item_of(const View& a, int64_t item) { return batch_size(a) > 1 ? a.index(2, item) : first_of_batch(a); }
inline int64_t batch_stride(const View& a) { return batch_size(a) > 1 ? a.strides[2] : 0; }

/// A matrix of one column on the left side as a vector, for which BLAS has faster routines.
inline View as_vector_if_one(const View& b, Side side) {
    return b.rank() == 2 && b.columns() == 1 && side == Side::left ? b.index(1, 0) : b;
}

/// One product of a list.
struct Product {
    View a;
    View b;
    View c;
};

/// How a product's inner size is cut.
struct Blocks {
    int64_t length;  // The whole inner size if it needs no cut.
    int64_t chain;   // How many blocks may go onto one result: 1 if the vendor adds each term to the result itself.
};

/// What a back end fills. Vectors are plain, input matrices fit Matrix, output matrices are column-major, nothing is
/// empty, and no output overlaps an input. Only scal and axpy get coefficients on the device. Each product passes its
/// work to the vendor's routine of its name, in blocks if its sums are long.
class Routines : public Extension {
public:
    static constexpr culvert_library library = CULVERT_LIBRARY_BLAS;

    /// The largest square matrix with which a vendor's routine is accurate, for a vector and for a matrix.
    struct Reach {
        int64_t vector;
        int64_t matrix;
    };

    struct Reaches {
        Reach symm;
        Reach trmm;
        Reach trsm;
    };

    Routines(Queue& queue, Reaches reaches) : queue_(queue), reaches_(reaches) {}

    virtual void scal(const Coefficient& alpha, const View& x) = 0;
    virtual void axpy(const Coefficient& alpha, const View& x, const View& y) = 0;

    /// `x` may be conjugated.
    virtual void dot(const View& x, const View& y, const View& result) = 0;
    virtual void nrm2(const View& x, const View& result) = 0;

    void gemv(const Coefficient& alpha, const View& a, const View& x, const Coefficient& beta, const View& y);

    /// `a` and `b` may be of a 16-bit type, and the coefficients and `c` are then float32.
    void gemm(const Coefficient& alpha, const View& a, const View& b, const Coefficient& beta, const View& c,
              Precision precision);

    /// Products that differ only in where their matrices lie.
    void gemm_each(const Coefficient& alpha, std::span<const Product> products, const Coefficient& beta,
                   Precision precision);

    /// `a` is column-major. On the left side, `b` and `c` may be vectors.
    void symm(Symmetry symmetry, Side side, Triangle triangle, const Coefficient& alpha, const View& a, const View& b,
              const Coefficient& beta, const View& c);

    /// One triangle of c = alpha a aᵀ + beta c, or with aᴴ and real coefficients. `a` is column-major, or is the
    /// transpose or adjoint, in that order, of a matrix that is.
    void syrk(Symmetry symmetry, Triangle triangle, const Coefficient& alpha, const View& a, const Coefficient& beta,
              const View& c);

    /// b = op(a) b, or b op(a). On the left side, `b` may be a vector.
    void trmm(const Triangular& form, const View& a, const View& b);

    /// The same with op(a)⁻¹.
    void trsm(const Triangular& form, const View& a, const View& sides);

    /// Whether gemm can write this product of 16-bit factors in their own type, with no rounding before the last.
    virtual bool rounds_once(const View& /*a*/, const View& /*c*/) { return false; }

private:
    /// For the product of `a` that goes to `c`, which for gemv is a vector.
    [[nodiscard]] virtual Blocks blocks(const View& a, const View& c, Precision precision) const = 0;

    virtual void vendor_gemv(const Coefficient& alpha, const View& a, const View& x, const Coefficient& beta,
                             const View& y) = 0;
    virtual void vendor_gemm(const Coefficient& alpha, const View& a, const View& b, const Coefficient& beta,
                             const View& c, Precision precision) = 0;

    /// Returns false if the vendor cannot take them as one batch.
    virtual bool vendor_gemm_each(const Coefficient& /*alpha*/, std::span<const Product> /*products*/,
                                  const Coefficient& /*beta*/, Precision /*precision*/) {
        return false;
    }

    virtual void vendor_symm(Symmetry symmetry, Side side, Triangle triangle, const Coefficient& alpha, const View& a,
                             const View& b, const Coefficient& beta, const View& c) = 0;
    virtual void vendor_syrk(Symmetry symmetry, Triangle triangle, const Coefficient& alpha, const View& a,
                             const Coefficient& beta, const View& c) = 0;
    virtual void vendor_trmm(const Triangular& form, const View& a, const View& b) = 0;
    virtual void vendor_trsm(const Triangular& form, const View& a, const View& b) = 0;

    Queue& queue_;
    Reaches reaches_;
};

}  // namespace culvert::blas
