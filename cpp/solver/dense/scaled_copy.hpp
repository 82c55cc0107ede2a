// The copy of a caller's dense matrix that LAPACK overwrites.
#pragma once

#include <optional>

#include "blas/triangle.hpp"
#include "handles/options.hpp"
#include "solver/dense/stack.hpp"
#include "solver/scaling.hpp"
#include "solver/symmetry.hpp"

namespace culvert::solver {

/// Declares the matrix of a decomposition, and checks what needs no look at its values.
void declare_dense(Operation& op, const Block& a);

/// Refuses some matrices of a type that are past the budget together.
void require_room(const Operation& op, Type type, std::initializer_list<Shape> shapes);

/// The host's LAPACK counts its workspace in 32 bits. It would find that out only after the copies, and a tall
/// matrix's whole QR.
void require_workspace(const Operation& op, int64_t n, int64_t largest, const char* what);

/// The exponents that bring lines of extreme size just far enough that no square overflows or underflows.
Lines taming(Lines sizes, Type type);

/// A packed column-major matrix, which is the caller's times two to a power.
struct ScaledCopy : Block {
    int exponent = 0;

    /// Writes values that scale with the matrix, as they are for the caller's.
    void unscale(Operation& op, const Expression& values, const View& target) const;
};

/// Refuses NaN and infinity. A matrix of extreme size is scaled, so that no square overflows.
ScaledCopy scaled_copy(Operation& op, const View& a);

/// The triangle that the options name, if any.
std::optional<blas::Triangle> triangle_option(const Options& options);

inline Reading reading_of(std::optional<blas::Triangle> triangle) {
    if (!triangle) return Reading::both;
    return triangle == blas::Triangle::lower ? Reading::lower : Reading::upper;
}

/// A working copy of the whole Hermitian matrix. With no triangle, one that is not Hermitian is refused.
ScaledCopy hermitian_copy(Operation& op, const View& a, std::optional<blas::Triangle> triangle);

[[noreturn]] void fail_unmirrored(Type type, Position at, culvert_status status);

/// Ones on the diagonal of a new column-major matrix.
Block identity(Operation& op, Type type, const Shape& shape);

}  // namespace culvert::solver
