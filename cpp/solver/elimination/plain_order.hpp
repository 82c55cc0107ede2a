// Eliminates a block of pivots in the order that it has, which nearly always serves and is much the quickest.
//
// It works in place. Below the diagonal it leaves M, the inverse of the unit lower factor, and above it the inverse of
// the unit upper one, which is Nᵀ. Only at the end is the order judged, by the largest multiplier and the largest
// entry of those two.
#pragma once

#include "compute/unroll.hpp"
#include "solver/elimination/layout.hpp"

namespace culvert::solver {

/// It is indexed by its column first. The padding lets lanes read a row too.
template <class T>
using BlockMatrix = T[pivot_block][pivot_block + 1];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array.

template <class T>
bool is_modest(T x) {
    return fabs(real_part(x)) + fabs(imaginary_part(x)) <= 8;
}

/// The matrix is scaled, and a pivot whose square is out of range fails the order.
template <class T>
T plain_inverse(T pivot) {
    if constexpr (is_complex_v<T>) {
        return conjugate(pivot) * (1 / (pivot.re * pivot.re + pivot.im * pivot.im));
    } else {
        return 1 / pivot;
    }
}

/// Returns whether the order served. `w` is written, and `spare` is overwritten, in either case.
template <class T, class Team>
    requires(Team::lanes == 1)
bool eliminate_in_order(const Team& /*team*/, int size, const BlockMatrix<T>& a, BlockMatrix<T>& w,
                        BlockMatrix<T>& spare) {
    // Whole vectors are quicker than their remainders.
    const int rows = pieces_of(size, 4) * 4;
    for (int j = 0; j < size; ++j) {
        for (int i = 0; i < rows; ++i) w[j][i] = i < size ? a[j][i] : T{};
    }
    T* __restrict all = spare[0];
    T* __restrict later = spare[1];
    bool serves = true;
    for (int k = 0; k < size; ++k) {
        const T inverse = plain_inverse(w[k][k]);
        for (int i = 0; i < rows; ++i) all[i] = i == k ? T{} : w[k][i] * inverse;
        for (int i = 0; i < rows; ++i) later[i] = i > k ? all[i] : T{};
        serves = serves && is_finite(inverse) && !(inverse == T{});
        for (int j = 0; j < size; ++j) {
            T* __restrict column = w[j];
            const T term = column[k];
            const T* multipliers = j > k ? all : later;
            for (int i = j > k ? 0 : k / 4 * 4; i < rows && j != k; i += 4) {
                for (int n = 0; n < 4; ++n) column[i + n] -= multipliers[i + n] * term;
            }
            if (j <= k) continue;
            column[k] = -term * inverse;
            w[k][j] = -later[j];
            serves = serves && is_modest(later[j]);
        }
    }
    for (int j = 0; j < size; ++j) {
        for (int i = 0; i < size; ++i) serves = serves && (i == j || is_modest(w[j][i]));
    }
    return serves;
}

#ifdef __CUDACC_RTC__
// The team has four warps. A lane has one row, and each warp every fourth column, in registers.
template <class T, class Team>
    requires(Team::lanes > 1)
bool eliminate_in_order(const Team& team, int size, const BlockMatrix<T>& a, BlockMatrix<T>& w, BlockMatrix<T>& spare) {
    constexpr int count = pivot_block / 4;
    const int i = team.lane;
    T own[count];
    CULVERT_UNROLL
    for (int n = 0; n < count; ++n) own[n] = i < size && 4 * n + team.group < size ? a[4 * n + team.group][i] : T{};
    bool serves = true;
    CULVERT_UNROLL
    for (int turn = 0; turn < count; ++turn) {
        CULVERT_UNROLL_BY(1)
        for (int k = 4 * turn; k < least(4 * turn + 4, size); ++k) {
            const bool has_pivot = team.group == k % 4;
            if (has_pivot) spare[k][i] = own[turn];
            T terms[count];
            CULVERT_UNROLL
            for (int n = 0; n < count; ++n) terms[n] = Team::of_lane(own[n], k);
            team.sync();
            const T inverse = plain_inverse(spare[k][k]);
            const T multiplier = spare[k][i] * inverse;
            // The pivot's own row becomes its entries times -inverse.
            const T beyond = i == k ? inverse : multiplier;
            const T behind = i > k ? multiplier : T{};
            CULVERT_UNROLL
            for (int n = 0; n < count; ++n) {
                const bool is_beyond = n > turn || (n == turn && team.group > k % 4);
                if (n == turn && has_pivot) {
                    own[n] = i > k ? -multiplier : own[n];
                } else if (is_beyond) {
                    own[n] = (i == k ? T{} : own[n]) - beyond * terms[n];
                } else {
                    own[n] -= behind * terms[n];
                }
            }
            serves = serves && is_modest(behind) && is_finite(inverse) && !(inverse == T{});
        }
    }
    CULVERT_UNROLL
    for (int n = 0; n < count; ++n) {
        w[4 * n + team.group][i] = own[n];
        serves = serves && (i == 4 * n + team.group || is_modest(own[n]));
    }
    return __syncthreads_and(serves);
}
#endif

}  // namespace culvert::solver
