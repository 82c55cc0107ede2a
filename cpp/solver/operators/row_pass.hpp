// A pass over the entries of a sparse matrix, in which a row has as many threads as suit the matrix.
#pragma once

#include "sparse/rows.hpp"

namespace culvert::solver {

/// It is made once for each of several sides, and neighbouring threads take neighbouring sides. So vectors that lie in
/// the columns of a row-major matrix share one reading of the matrix. `Work` has
///
///   Sum                     what a row's terms add up to, with a commutative +. The order of the sum is fixed.
///   term(row, entry, side)
///   finish(sum, row, side)
///   writes_entries          optional: each term is also a store, which is slow unless neighbours make it together
///   wants(row)              optional: whether the row is to be done at all
template <class Work>
struct RowPass {
    static constexpr const char* header = Work::header;
    static constexpr int threads = 256;
    using Sum = typename Work::Sum;

    struct Shared {
        Sum sums[threads / 32];  // NOLINT(*-c-arrays): NVRTC has no std::array.
        bool is_long[threads];   // NOLINT(*-c-arrays)
    };

    Work work;
    const sparse::Index* offsets;
    int64_t rows;
    int64_t sides;
    int64_t run;      // On the CPU, the rows of an item. On a GPU, the pairs of a row and a side.
    int lane_bits;    // A pair has two to this many lanes.
    int32_t longest;  // A longer row is left to the whole team. It is 0 if there is none.

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        if constexpr (Team::lanes == 1) {
            const int64_t end = (item + 1) * run < rows ? (item + 1) * run : rows;
            for (int64_t i = item * run; i < end; ++i) {
                if (!wants(i)) continue;
                if (sides == 1) {
                    work.finish(sum_of(i, 0, 0, 1), i, 0);
                } else {
                    in_groups<1>(i, in_groups<4>(i, in_groups<8>(i, 0)));
                }
            }
        } else {
            share(team, item);
        }
    }

private:
    [[nodiscard]] bool wants([[maybe_unused]] int64_t i) const {
        if constexpr (requires { work.wants(i); }) {
            return work.wants(i);
        } else {
            return true;
        }
    }

    [[nodiscard]] Sum sum_of(int64_t i, int64_t side, uint32_t skipped, uint32_t step) const {
        Sum sum{};
        const auto end = static_cast<uint32_t>(offsets[i + 1]);
        for (uint32_t e = offsets[i] + skipped; e < end; e += step) sum = sum + work.term(i, e, side);
        return sum;
    }

    // Does the sides from one on, so many at a time, which the CPU's vector instructions take. Returns the first that
    // is left.
    template <int Count>
    int64_t in_groups(int64_t i, int64_t side) const {
        for (; side + Count <= sides; side += Count) {
            Sum sums[Count]{};  // NOLINT(*-c-arrays)
            for (int64_t e = offsets[i]; e < offsets[i + 1]; ++e) {
                for (int k = 0; k < Count; ++k) sums[k] = sums[k] + work.term(i, e, side + k);
            }
            for (int k = 0; k < Count; ++k) work.finish(sums[k], i, side + k);
        }
        return side;
    }

    template <class Team>
    void share(const Team& team, int64_t item) const {
        const auto plus = [](const Sum& a, const Sum& b) { return a + b; };
        const int width = 1 << lane_bits;
        const int own = team.member >> lane_bits;
        const int lane = team.member & (width - 1);
        const int64_t pair = item * run + own;
        const int64_t i = sides == 1 ? pair : pair / sides;
        const bool is_wanted = i < rows && wants(i);
        const bool is_long = longest > 0 && is_wanted && offsets[i + 1] - offsets[i] > longest;
        Sum sum{};
        if (is_wanted && !is_long)
            sum = width == 1 ? sum_of(i, pair - i * sides, 0, 1) : sum_of(i, pair - i * sides, lane, width);
        sum = Team::lane_combined(sum, plus, width);
        if (is_wanted && !is_long && lane == 0) work.finish(sum, i, pair - i * sides);
        if (longest == 0 || !Team::any(is_long)) return;

        Shared& shared = *team.template shared<Shared>();
        if (lane == 0) shared.is_long[own] = is_long;
        team.sync();
        for (int k = 0; k < run; ++k) {
            if (!shared.is_long[k]) continue;
            const int64_t row = (item * run + k) / sides;
            const int64_t side = item * run + k - row * sides;
            sum = Team::lane_combined(sum_of(row, side, team.member, threads), plus);
            if (team.lane == 0) shared.sums[team.group] = sum;
            team.sync();
            for (int group = 1; group < team.groups && team.member == 0; ++group) sum = sum + shared.sums[group];
            if (team.member == 0) work.finish(sum, row, side);
            team.sync();
        }
    }
};

/// A Sum that keeps the largest of numbers that are not negative.
template <class T>
struct Largest {
    T value;

    friend Largest operator+(Largest a, Largest b) { return a.value < b.value ? b : a; }
};

/// For work that only writes entries.
struct Entrywise {
    static constexpr bool writes_entries = true;

    struct Sum {
        int32_t unused;

        friend Sum operator+(Sum a, Sum /*b*/) { return a; }
    };

    static void finish(Sum /*sum*/, int64_t /*row*/, int64_t /*side*/) {}
};

}  // namespace culvert::solver
