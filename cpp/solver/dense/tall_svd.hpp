#pragma once

#include "solver/dense/scaled_copy.hpp"
#include "solver/reflections.hpp"
#include "solver/scaling.hpp"

namespace culvert::solver {

/// The SVD of a tall or square matrix that is not empty. A tall one is first reduced to the R of its QR, so that the
/// iteration only ever sees a square.
class TallSvd {
public:
    TallSvd(Operation& op, ScaledCopy a, bool with_vectors);

    void write_values(const View& s) const { qr_.unscale(op_, values_, s); }
    [[nodiscard]] View vh() const { return vectors_.index(2, 1); }

    /// With n columns, or as many as the matrix has rows.
    [[nodiscard]] Block u(int64_t columns) const;

    /// The singular values as shares of the largest, up to the first that is no more than a tolerance.
    [[nodiscard]] Lines leading_values(double tolerance) const;

    /// x = A⁺ b, or with `adjoint` x = (A⁺)ᴴ b, by the leading singular values alone.
    void solve(int64_t rank, bool adjoint, const View& b, const View& x) const;

private:
    [[nodiscard]] double row_sum_error(const View& sums) const;

    Operation& op_;
    ScaledCopy qr_;
    int64_t n_;
    Block values_;
    std::optional<Reflections> q_;
    Block vectors_;
};

/// The SVD of a wide matrix is that of its adjoint, with the two sets of vectors exchanged.
inline View as_tall(const View& a) { return a.rows() < a.columns() ? a.adjoint() : a; }

/// What rounding leaves of a singular value that is zero, as a share of the largest. It does not depend on the longer
/// side, along which no sum grows.
inline double rank_tolerance(Type type, int64_t shorter_side) {
    return 4 * epsilon(type) * std::max(std::sqrt(static_cast<double>(shorter_side)), 2.0);
}

/// Refuses an SVD that is past the budget or the back end.
void require_svd_room(const Operation& op, const View& a, int64_t u_columns);

}  // namespace culvert::solver
