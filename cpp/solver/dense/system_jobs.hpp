// Solves small systems, each by one team: it scales, factors by LU, and then judges the factors and each solution. A
// system that it doubts is solved again by itself, with every safeguard.
#pragma once

#include "solver/residual_jobs.hpp"

namespace culvert::solver {

/// Stands for a group where one member does a right-hand side by itself.
struct Alone {
    static constexpr int lane = 0;
    static constexpr int lanes = 1;

    static void sync_lanes() {}

    template <class T, class F>
    static T lane_combined(T value, F /*combine*/) {
        return value;
    }
};

/// One system's scaled matrix and its factors, which are column-major. A crew is a group of a team, or one member.
template <class T>
struct SmallSystem {
    static constexpr int no_exponent = -100000;

    int n;
    T* lu;      // Its odd pitch spreads a row over the banks of shared memory.
    T* scaled;  // Packed.
    int* row_exponents;
    int* column_exponents;
    int* order;  // The row that each of the factors' came from.

    [[nodiscard]] T& factor(int i, int j) const { return lu[i + j * (n | 1)]; }

    /// The largest of value(i) over a line. A NaN wins.
    template <class V, class Crew, class F>
    V largest(const Crew& crew, V least, F value) const {
        for (int i = crew.lane; i < n; i += crew.lanes) least = larger<V>(least, value(i));
        return crew.lane_combined(least, [](V a, V b) { return larger(a, b); });
    }

    /// The exponent that brings the largest of a line's elements to about 1, once the rows are scaled.
    template <class Crew, class F>
    int balancing(const Crew& crew, F element, bool scales_rows = true) const {
        const int most = largest(crew, no_exponent, [&](int i) {
            const double size = size_of_parts(element(i));
            return size > 0 && is_finite(size) ? ilogb(size) + (scales_rows ? row_exponents[i] : 0) : no_exponent;
        });
        return most < no_exponent / 2 ? 0 : -most;
    }

    template <class Team, class Crew>
    void scale(const Team& team, const Crew& crew, int number, int crews, const Grid<T>& a) const {
        const bool by_rows = a.across == 1;
        for (int e = team.member; e < n * n; e += team.members) {
            const int i = by_rows ? e / n : e % n;
            const int j = by_rows ? e % n : e / n;
            factor(i, j) = a(i, j);
        }
        team.sync();
        for (int i = number; i < n; i += crews) {
            const int exponent = balancing(crew, [&](int j) { return factor(i, j); }, false);
            if (crew.lane == 0) row_exponents[i] = exponent;
            if (crew.lane == 0) order[i] = i;
        }
        team.sync();
        for (int j = number; j < n; j += crews) {
            const int exponent = balancing(crew, [&](int i) { return factor(i, j); });
            if (crew.lane == 0) column_exponents[j] = exponent;
            for (int i = crew.lane; i < n; i += crew.lanes)
                scaled[i + j * n] = factor(i, j) = times_power(factor(i, j), row_exponents[i] + exponent);
        }
        team.sync();
    }

    /// A zero pivot leaves infinities or NaN, which the judging finds.
    template <class Team>
    void eliminate(const Team& team) const {
        for (int k = 0; k < n; ++k) {
            const int p = pivot_row(team, k);
            const T pivot = factor(p, k);
            const T displaced = factor(k, k);
            team.sync();
            for (int j = team.member; j < n; j += team.members) {
                if (j != k) exchange(factor(k, j), factor(p, j));
                if (j >= k) factor(j, k) = j == k ? pivot : (j == p ? displaced : factor(j, k)) / pivot;
            }
            if (team.member == 0) exchange(order[k], order[p]);
            team.sync();
            update(team, k);
            team.sync();
        }
    }

    /// x = L⁻¹ x or U⁻¹ x, or the same with the adjoint.
    template <bool Upper, bool Adjoint, class Crew>
    void substitute(const Crew& crew, T* x) const {
        const auto entry = [&](int i, int j) { return Adjoint ? conjugate(factor(j, i)) : factor(i, j); };
        for (int step = 0; step + 1 < n; ++step) {
            crew.sync_lanes();
            const int j = Upper != Adjoint ? n - 1 - step : step;
            const T solved = Upper ? x[j] / entry(j, j) : x[j];
            const int end = Upper != Adjoint ? j : n;
            for (int i = (Upper != Adjoint ? 0 : j + 1) + crew.lane; i < end; i += crew.lanes)
                x[i] -= entry(i, j) * solved;
        }
        crew.sync_lanes();
        for (int i = crew.lane; i < n && Upper; i += crew.lanes) x[i] = x[i] / entry(i, i);
        crew.sync_lanes();
    }

    /// x = A⁻¹ x, where the rows of x are in the factors' order.
    template <class Crew>
    void solve(const Crew& crew, T* x) const {
        substitute<false, false>(crew, x);
        substitute<true, false>(crew, x);
    }

    /// Whether the matrix is far from singular. It estimates the norm of the inverse by solving for noise with the
    /// adjoint and then with the matrix, and takes that of U for the matrix's own, so that growth counts too.
    template <class Crew>
    bool is_regular(const Crew& crew, T* x) const {
        const double norm = largest(crew, 0.0, [&](int j) {
            double size = 0;
            for (int i = 0; i <= j; ++i) size += size_of_parts(factor(i, j));
            return size;
        });
        const auto length = [&] {
            double sum = 0;
            for (int i = crew.lane; i < n; i += crew.lanes) sum += size_of_parts(x[i]);
            return crew.lane_combined(sum, [](double a, double b) { return a + b; });
        };
        for (int i = crew.lane; i < n; i += crew.lanes) x[i] = convert<T>(noise(i));
        substitute<true, true>(crew, x);
        substitute<false, true>(crew, x);
        const double before = length();
        solve(crew, x);
        return is_finite(before) && norm * length() / before < 1 / (32 * epsilon_v<T>);
    }

    /// Solves for one column, and refines until each row's residual is at the level of its own rounding. Returns false
    /// if it cannot. `y` has room for two vectors.
    template <class Crew>
    bool solve_side(const Crew& crew, const Grid<T>& b, const Grid<T>& x, int64_t side, T* y) const {
        constexpr int most_steps = 2;
        T* r = y + n;
        // It is brought as high as is safe, which leaves the most room for its small elements.
        const int shift = balancing(crew, [&](int i) { return b(i, side); }) + (sizeof(Real<T>) == 4 ? 64 : 880);
        const auto given = [&](int i) { return times_power(b(i, side), row_exponents[i] + shift); };
        for (int i = crew.lane; i < n; i += crew.lanes) y[i] = given(order[i]);
        solve(crew, y);
        bool sound = meets(crew, given, y, r);
        for (int step = 0; step < most_steps && !sound; ++step) {
            solve(crew, r);
            for (int i = crew.lane; i < n; i += crew.lanes) y[i] += r[i];
            crew.sync_lanes();
            sound = meets(crew, given, y, r);
        }
        const int losses = largest(crew, 0, [&](int i) {
            const T unscaled = times_power(y[i], column_exponents[i] - shift);
            x.set(i, side, unscaled);
            const bool is_whole = times_power(given(i), -row_exponents[i] - shift) == b(i, side);
            return is_finite(unscaled) && is_whole ? 0 : 1;
        });
        return sound && losses == 0;
    }

private:
    template <class V>
    static void exchange(V& a, V& b) {
        const V kept = a;
        a = b;
        b = kept;
    }

    // Every group finds the same one.
    template <class Team>
    int pivot_row(const Team& team, int k) const {
        struct Candidate {
            Real<T> size;
            int row;
        } best{0, k};
        const auto better = [](Candidate a, Candidate b) {
            return b.size > a.size || (b.size == a.size && b.row < a.row) ? b : a;
        };
        for (int i = k + team.lane; i < n; i += team.lanes)
            best = better(best, {fabs(real_part(factor(i, k))) + fabs(imaginary_part(factor(i, k))), i});
        return team.lane_combined(best, better).row;
    }

    // On a GPU a lane loads its row of several columns before it stores any.
    template <class Team>
    void update(const Team& team, int k) const {
        constexpr int width = Team::lanes > 1 ? 4 : 1;
        for (int first = k + 1 + team.group * width; first < n; first += team.groups * width) {
            T above[width];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array.
            const auto column = [&](int turn) { return first + turn < n ? first + turn : first; };
            for (int turn = 0; turn < width; ++turn) above[turn] = factor(k, column(turn));
            for (int i = k + 1 + team.lane; i < n; i += team.lanes) {
                T values[width];  // NOLINT(modernize-avoid-c-arrays)
                for (int turn = 0; turn < width; ++turn)
                    values[turn] = factor(i, column(turn)) - factor(i, k) * above[turn];
                for (int turn = 0; turn < width; ++turn) factor(i, column(turn)) = values[turn];
            }
        }
    }

    template <class Crew>
    int spread_of(const Crew& crew, const int* exponents) const {
        return largest(crew, no_exponent, [&](int i) { return exponents[i]; }) +
               largest(crew, no_exponent, [&](int i) { return -exponents[i]; });
    }

    // Leaves the residual in the factors' order. Where the solution has zeros, a row may hold nothing but the rounding
    // of a correction, so a share of the largest unknown counts among the terms of every row. But among lines of unlike
    // sizes, a small unknown may be one in other units.
    template <class Crew, class F>
    bool meets(const Crew& crew, F given, const T* y, T* r) const {
        const bool is_even = spread_of(crew, row_exponents) + spread_of(crew, column_exponents) <= even_spread;
        const double floor =
            largest(crew, 0.0, [&](int j) { return size_of_parts(y[j]); }) * (is_even ? 256 * epsilon_v<T> : 0);
        const int misses = largest(crew, 0, [&](int place) {
            const int i = order[place];
            Wide<T> residual = wide(given(i));
            double size = floor + size_of_parts(residual);
            for (int j = 0; j < n; ++j) {
                const Wide<T> term = wide(scaled[i + j * n]) * wide(y[j]);
                residual -= term;
                size += fabs(real_part(term)) + fabs(imaginary_part(term));
            }
            r[place] = convert<T>(residual);
            return size_of_parts(residual) <= dense_goal * epsilon_v<T> * size ? 0 : 1;
        });
        crew.sync_lanes();
        return is_finite(floor) && misses == 0;
    }
};

/// An item is a share of one system's right-hand sides. Each share's team factors the matrix for itself.
template <class T>
struct SolveSystems {
    static constexpr const char* header = "solver/dense/system_jobs.hpp";
    static constexpr int threads = 512;

    /// Up to this size, a crew is one member.
    static constexpr int largest_alone = 16;

    Grids<T> a;
    Grids<T> b;
    Grids<T> x;
    int n;
    int64_t sides;
    int shares;
    T* scaled;   // Room for each item's matrix.
    T* factors;  // The same with an odd pitch, or null if they fit in shared memory.
    uint8_t* doubts;

    static int64_t shared_bytes(int n, int crews, bool holds_factors) {
        return sizeof(T) * (crews * (2 * n + 1) + (holds_factors ? n * (n | 1) : 0)) + sizeof(int) * (3 * n + 1);
    }

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        if constexpr (Team::lanes > 1) {
            if (n <= largest_alone) return run(team, Alone{}, team.member, team.members, item);
        }
        run(team, team, team.group, team.groups, item);
    }

private:
    template <class Team, class Crew>
    void run(const Team& team, const Crew& crew, int number, int crews, int64_t item) const {
        const int64_t s = item / shares;
        T* vectors = team.template shared<T>();
        T* rest = vectors + crews * (2 * n + 1);
        int* lists = reinterpret_cast<int*>(factors != nullptr ? rest : rest + n * (n | 1));
        const SmallSystem<T> system{n,
                                    factors != nullptr ? factors + item * n * (n | 1) : rest,
                                    scaled + item * n * n,
                                    lists,
                                    lists + n,
                                    lists + 2 * n};
        auto* doubted = reinterpret_cast<uint32_t*>(lists + 3 * n);
        if (team.member == 0) *doubted = 0;
        system.scale(team, crew, number, crews, a[s]);
        system.eliminate(team);
        T* own = vectors + number * (2 * n + 1);
        // The task before the first side judges the factors.
        bool sound = true;
        for (int64_t task = item % shares + int64_t{number} * shares; task <= sides && sound; task += crews * shares)
            sound = task == 0 ? system.is_regular(crew, own) : system.solve_side(crew, b[s], x[s], task - 1, own);
        if (!sound) team.add_shared(doubted, uint32_t{1});
        team.sync();
        if (team.member == 0) doubts[item] = *doubted != 0 ? 1 : 0;
    }
};

}  // namespace culvert::solver
