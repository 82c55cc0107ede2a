#pragma once

#include "core/queue.hpp"
#include "core/scalar.hpp"

namespace culvert::blas {

/// The values are BLAS's own letters.
enum class Transpose : char { none = 'N', plain = 'T', conjugate = 'C' };
enum class Triangle : char { lower = 'L', upper = 'U' };
enum class Side : char { left = 'L', right = 'R' };

/// Whether BLAS can walk a vector as it lies, conjugation aside.
inline bool is_forward(const View& x) { return x.strides[0] > 0 || x.shape[0] <= 1; }
inline bool is_plain_vector(const View& x) { return is_forward(x) && !x.conjugated; }
inline int64_t step(const View& x) { return x.shape[0] > 1 ? x.strides[0] : 1; }

/// A matrix as BLAS sees it: column-major storage, and what to do to that.
struct Matrix {
    /// Whether a view has such a form.
    static bool fits(const View& a) { return (by_columns(a) && !a.conjugated) || by_columns(a.transpose()); }

    explicit Matrix(const View& a) : data(a.data()) {
        const bool direct = by_columns(a) && !a.conjugated;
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

/// What a back end fills. Vectors are plain, input matrices fit Matrix, output matrices are column-major, nothing is
/// empty, and no output overlaps an input. Only scal and axpy get coefficients on the device.
class Routines : public Extension {
public:
    static constexpr culvert_library library = CULVERT_LIBRARY_BLAS;

    virtual void scal(const Coefficient& alpha, const View& x) = 0;
    virtual void axpy(const Coefficient& alpha, const View& x, const View& y) = 0;

    /// `x` may be conjugated.
    virtual void dot(const View& x, const View& y, const View& result) = 0;
    virtual void nrm2(const View& x, const View& result) = 0;

    virtual void gemv(const Coefficient& alpha, const View& a, const View& x, const Coefficient& beta,
                      const View& y) = 0;
    virtual void gemm(const Coefficient& alpha, const View& a, const View& b, const Coefficient& beta,
                      const View& c) = 0;

    /// One triangle of c = alpha a aᴴ + beta c, for a column-major `a`.
    virtual void herk(Triangle triangle, double alpha, const View& a, double beta, const View& c) = 0;

    /// b = op(a)⁻¹ b, or b op(a)⁻¹, for one triangle of a column-major `a`.
    virtual void trsm(Side side, Triangle triangle, Transpose transpose, const View& a, const View& b) = 0;
};

}  // namespace culvert::blas
