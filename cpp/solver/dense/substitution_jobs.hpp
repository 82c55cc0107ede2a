// Solves with dense factors on a GPU, for a few right-hand sides. cuBLAS launches several kernels for each block of a
// triangle, which takes longer than the arithmetic until the matrix is large.
#pragma once

#include "compute/unroll.hpp"
#include "solver/scaling_jobs.hpp"

namespace culvert::solver {

inline constexpr const char* substitution_jobs = "solver/dense/substitution_jobs.hpp";

/// One triangle of a matrix that lies in rows or in columns. With no data there is none.
template <class T>
struct Triangular {
    Grid<T> a;
    bool is_upper;
    bool has_unit_diagonal;
};

/// x = second⁻¹ first⁻¹ b. An item is a column, which stays in shared memory after a Block.
template <class T>
struct Substitute {
    static constexpr const char* header = substitution_jobs;
    static constexpr bool needs_warps = true;
    static constexpr int threads = 1024;
    static constexpr int side = 32;

    struct Block {
        T at[side][side + 1];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array.
    };

    Triangular<T> first;
    Triangular<T> second;
    int n;
    Grid<T> b;
    Grid<T> x;
    const int32_t* taken;   // The row of b that each one is, or null.
    const int32_t* placed;  // The same for x.

    template <class Team>
    void operator()(const Team& team, int64_t column) const {
        Block& block = *team.template shared<Block>();
        T* v = reinterpret_cast<T*>(&block + 1);
        for (int i = team.member; i < n; i += threads) v[i] = b(taken != nullptr ? taken[i] : i, column);
        for (int turn = 0; turn < (second.a.data != nullptr ? 2 : 1); ++turn) {
            Triangular<T> lower = turn == 0 ? first : second;
            // An upper triangle is a lower one from its far corner.
            const int step = lower.is_upper ? -1 : 1;
            if (lower.is_upper) lower.a.data += (n - 1) * (lower.a.down + lower.a.across);
            lower.a.down *= step;
            lower.a.across *= step;
            team.sync();
            solve(team, lower, block, lower.is_upper ? v + n - 1 : v, step);
        }
        team.sync();
        for (int i = team.member; i < n; i += threads) x.set(placed != nullptr ? placed[i] : i, column, v[i]);
    }

private:
    // Rows look back at what is solved, and columns pass it on, so that either is read in order.
    template <class Team>
    void solve(const Team& team, const Triangular<T>& lower, Block& block, T* v, int step) const {
        const Grid<T>& a = lower.a;
        const bool in_columns = a.down == step;
        for (int start = 0; start < n; start += side) {
            const int i = in_columns ? team.lane : team.group;
            const int j = in_columns ? team.group : team.lane;
            // Each row is divided by its diagonal entry here, off the path from one unknown to the next.
            if (start + i < n && j <= i) {
                const T diagonal = lower.has_unit_diagonal ? convert<T>(1) : a(start + i, start + i);
                block.at[i][j] = j == i ? diagonal : a(start + i, start + j) / diagonal;
            }
            if (!in_columns && start + i < n) {
                T sum{};
                CULVERT_UNROLL_BY(8)
                for (int k = team.lane; k < start; k += side) sum += a(start + i, k) * v[k * step];
                sum = team.lane_sum(sum);
                if (team.lane == 0) v[(start + i) * step] -= sum;
            }
            team.sync();
            if (team.group == 0) solve_block(team, block, v + start * step, step, n - start);
            team.sync();
            for (int row = start + side + team.member; in_columns && row < n; row += threads) {
                T sum{};
                CULVERT_UNROLL_BY(16)
                for (int k = start; k < start + side; ++k) sum += a(row, k) * v[k * step];
                v[row * step] -= sum;
            }
        }
    }

    template <class Team>
    static void solve_block(const Team& team, const Block& block, T* v, int step, int rows) {
        const bool live = team.lane < rows;
        T own = live ? v[team.lane * step] / block.at[team.lane][team.lane] : T{};
        CULVERT_UNROLL_BY(8)
        for (int j = 0; j < side; ++j) {
            const T solved = team.of_lane(own, j);
            if (live && team.lane > j) own -= block.at[team.lane][j] * solved;
        }
        if (live) v[team.lane * step] = own;
    }
};

/// Turns LAPACK's exchanges of rows into the row that each one came from. It has one item, and two lists in shared
/// memory.
struct FollowPivots {
    static constexpr const char* header = substitution_jobs;
    static constexpr bool needs_warps = true;
    static constexpr int threads = 256;
    const int64_t* pivots;
    int n;
    int32_t* order;

    template <class Team>
    void operator()(const Team& team, int64_t /*item*/) const {
        auto* rows = team.template shared<int32_t>();
        int32_t* partners = rows + n;
        for (int i = team.member; i < n; i += threads) {
            rows[i] = i;
            partners[i] = static_cast<int32_t>(pivots[i] - 1);
        }
        team.sync();
        for (int i = 0; i < n && team.member == 0; ++i) {
            const int32_t partner = partners[i];
            order[i] = rows[partner];
            rows[partner] = rows[i];
        }
    }
};

}  // namespace culvert::solver
