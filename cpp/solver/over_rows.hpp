// A team job over the entries of a sparse matrix, which a few very long rows do not hold up.
#pragma once

#include "sparse/rows.hpp"

namespace culvert::solver {

/// Each row is one member's work, or the whole team's if it is long. An item is a run of rows, for one of several
/// sides. `Work` has
///
///   Sum                             what a row's entries add up to, with a + whose order does not matter
///   add(team, sum, row, entry, side)
///   finish(sum, row, side)
template <class Work>
struct OverRows {
    static constexpr const char* header = Work::header;
    static constexpr int threads = 256;
    static constexpr int longest_alone = 256;
    using Sum = typename Work::Sum;

    struct Shared {
        Sum sums[threads / 32];  // NOLINT(*-c-arrays): NVRTC has no std::array.
        bool has_long_rows;
    };

    Work work;
    const sparse::Index* offsets;
    int64_t rows;
    int64_t run;
    int64_t sides;

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        Shared& shared = *team.template shared<Shared>();
        const int64_t side = item % sides;
        const int64_t first = item / sides * run;
        const int64_t end = first + run < rows ? first + run : rows;
        const auto is_long = [&](int64_t i) { return Team::lanes > 1 && offsets[i + 1] - offsets[i] > longest_alone; };
        const auto sum_of = [&](int64_t i, int skipped, int step) {
            Sum sum{};
            const int64_t last = offsets[i + 1];
            for (int64_t e = int64_t{offsets[i]} + skipped; e < last; e += step) work.add(team, sum, i, e, side);
            return sum;
        };
        if (team.member == 0) shared.has_long_rows = false;
        team.sync();
        for (int64_t i = first + team.member; i < end; i += team.members)
            is_long(i) ? void(shared.has_long_rows = true) : work.finish(sum_of(i, 0, 1), i, side);
        team.sync();
        for (int64_t i = first; i < end && shared.has_long_rows; ++i) {
            if (!is_long(i)) continue;
            Sum sum = Team::lane_combined(sum_of(i, team.member, team.members),
                                          [](const Sum& a, const Sum& b) { return a + b; });
            if (team.lane == 0) shared.sums[team.group] = sum;
            team.sync();
            for (int group = 1; group < team.groups && team.member == 0; ++group) sum = sum + shared.sums[group];
            if (team.member == 0) work.finish(sum, i, side);
            team.sync();
        }
    }
};

}  // namespace culvert::solver
