// Eliminates a block of pivots in the order that it has, which nearly always serves and is much the quickest.
//
// It works in place. Below the diagonal it leaves the inverse of the unit lower factor, and above it that of the unit
// upper one. Where a symmetric block needs a 2×2 pivot of two neighbours, it first adds a multiple of the second line
// to the first. Only at the end is the order judged, by the largest multiplier and the largest entry of the inverses.
#pragma once

#include "compute/unroll.hpp"
#include "solver/elimination/layout.hpp"

namespace culvert::solver {

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.

/// It is indexed by its column first. The padding lets lanes read a row too.
template <class T>
using BlockMatrix = T[pivot_block][pivot_block + 1];

template <class T>
struct PlainBlock {
    /// An entry of M, or for LU one of N.
    [[nodiscard]] T of_m(int i, int j) const {
        return j > 0 ? lower(i, j) + joins[j - 1] * lower(i, j - 1) : lower(i, j);
    }
    [[nodiscard]] T of_n(int i, int j) const { return i > j ? w[i][j] : convert<T>(i == j ? 1 : 0); }
    [[nodiscard]] T lower(int i, int j) const { return i > j ? w[j][i] : convert<T>(i == j ? 1 : 0); }

    BlockMatrix<T> w;
    T joins[pivot_block];  // The multiple of the next row that each has gained.
    T spare[4][pivot_block];
};

// NOLINTEND(modernize-avoid-c-arrays)

template <class T>
Real<T> rough_size(T x) {
    return fabs(real_part(x)) + fabs(imaginary_part(x));
}

template <class T>
bool is_modest(T x) {
    return rough_size(x) <= 8;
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

/// The multiple of one line to add to another, and the pivot that this makes, in which nothing cancels.
template <class T>
struct Join {
    /// From the diagonal entries of the two, and the entry of the added row in the other's column.
    Join(Mirror mirror, T own, T added, T shared) : factor(convert<T>(1)) {
        if constexpr (is_complex_v<T>) {
            if (mirror == Mirror::hermitian && fabs(shared.im) > fabs(shared.re)) factor = {0, 1};
        }
        const T rest = own + added;
        const T gain = factor * shared + mirrored(mirror, factor * shared);
        const bool opposes = real_part(wide(rest) * conjugate(wide(gain))) < 0;
        if (opposes) factor = -factor;
        pivot = opposes ? rest - gain : rest + gain;
    }

    /// It never is in a definite matrix. In an unsymmetric one it would mix equations that may be in different units.
    static bool is_needed(Mirror mirror, T own, T added, T shared) {
        const Real<T> size = rough_size(shared);
        return mirror != Mirror::none && 4 * rough_size(own) < size &&
               4 * rough_size(own) * rough_size(added) < size * size;
    }

    T factor;
    T pivot;
};

/// Returns whether the order served.
template <class T, class Team>
    requires(Team::lanes == 1)
bool eliminate_in_order(const Team& /*team*/, Mirror mirror, int size, const BlockMatrix<T>& a, PlainBlock<T>& block) {
    BlockMatrix<T>& w = block.w;
    // Whole vectors are quicker than their remainders.
    const int rows = pieces_of(size, 4) * 4;
    for (int j = 0; j < size; ++j) {
        for (int i = 0; i < rows; ++i) w[j][i] = i < size ? a[j][i] : T{};
    }
    T* all = block.spare[0];
    T* later = block.spare[1];
    bool serves = true;
    for (int k = 0; k < size; ++k) {
        block.joins[k] = T{};
        if (k + 1 < size && Join<T>::is_needed(mirror, w[k][k], w[k + 1][k + 1], w[k][k + 1])) {
            const Join<T> join(mirror, w[k][k], w[k + 1][k + 1], w[k][k + 1]);
            for (int j = 0; j < size; ++j) w[j][k] += join.factor * w[j][k + 1];
            for (int i = 0; i < size; ++i) w[k][i] += mirrored(mirror, join.factor) * w[k + 1][i];
            block.joins[k] = join.factor;
        }
        const T inverse = plain_inverse(w[k][k]);
        for (int i = 0; i < rows; ++i) all[i] = i == k ? T{} : w[k][i] * inverse;
        for (int i = 0; i < rows; ++i) later[i] = i > k ? all[i] : T{};
        serves = serves && is_finite(inverse) && !(inverse == T{});
        for (int j = 0; j < size; ++j) {
            T* column = w[j];
            const T term = column[k];
            const bool has_upper = j > k && mirror == Mirror::none;
            const T* multipliers = has_upper ? all : later;
            for (int i = has_upper ? 0 : k / 4 * 4; i < rows && j != k; i += 4) {
                T next[4];  // NOLINT(*-member-init, modernize-avoid-c-arrays)
                for (int n = 0; n < 4; ++n) next[n] = column[i + n] - multipliers[i + n] * term;
                for (int n = 0; n < 4; ++n) column[i + n] = next[n];
            }
            if (j <= k) continue;
            column[k] = -term * inverse;
            w[k][j] = -later[j];
            serves = serves && is_modest(later[j]);
        }
    }
    for (int j = 0; j < size; ++j) {
        for (int i = mirror == Mirror::none ? 0 : j; i < size; ++i) serves = serves && (i == j || is_modest(w[j][i]));
    }
    return serves;
}

#ifdef __CUDACC_RTC__
// The team has four warps. A lane has one row, and each warp every fourth column, in registers. The pivot's column and
// the next go through shared memory.
template <class T, class Team>
    requires(Team::lanes > 1)
bool eliminate_in_order(const Team& team, Mirror mirror, int size, const BlockMatrix<T>& a, PlainBlock<T>& block) {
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
            T* column = block.spare[k % 2];
            T* next_column = block.spare[2 + k % 2];
            const bool has_pivot = team.group == k % 4;
            if (has_pivot) column[i] = own[turn];
            if (team.group == (k + 1) % 4) next_column[i] = team.group == 0 ? own[(turn + 1) % count] : own[turn];
            T terms[count];
            CULVERT_UNROLL
            for (int n = 0; n < count; ++n) terms[n] = Team::of_lane(own[n], k);
            team.sync();
            T pivot = column[k];
            T entry = column[i];
            T factor{};
            const T under = column[least(k + 1, size - 1)];
            const T next = next_column[least(k + 1, size - 1)];
            if (Join<T>::is_needed(mirror, pivot, next, under)) {
                const Join<T> join(mirror, pivot, next, under);
                pivot = join.pivot;
                factor = join.factor;
                entry += mirrored(mirror, factor) * next_column[i];
                CULVERT_UNROLL
                for (int n = 0; n < count; ++n) terms[n] += factor * Team::of_lane(own[n], k + 1);
            }
            if (team.member == 0) block.joins[k] = factor;
            const T inverse = plain_inverse(pivot);
            const T multiplier = entry * inverse;
            // The pivot's own row keeps its entries behind the pivot, and beyond it has them times -inverse.
            const T beyond = i == k ? inverse : multiplier;
            const T behind = i > k ? multiplier : convert<T>(i == k ? -1 : 0);
            CULVERT_UNROLL
            for (int n = 0; n < count; ++n) {
                const bool is_beyond = n > turn || (n == turn && team.group > k % 4);
                if (n == turn && has_pivot) {
                    own[n] = i > k ? -multiplier : i == k ? pivot : own[n];
                } else {
                    own[n] = (i == k ? T{} : own[n]) - (is_beyond ? beyond : behind) * terms[n];
                }
            }
            serves = serves && is_modest(behind) && is_finite(inverse) && !(inverse == T{});
        }
    }
    CULVERT_UNROLL
    for (int n = 0; n < count; ++n) {
        const int j = 4 * n + team.group;
        block.w[j][i] = own[n];
        serves = serves && (i == j || (i < j && mirror != Mirror::none) || is_modest(own[n]));
    }
    return __syncthreads_and(serves);
}
#endif

}  // namespace culvert::solver
