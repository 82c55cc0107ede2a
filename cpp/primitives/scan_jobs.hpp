// A scan gives each element of some lines the total of its line up to and including it. The lines have one extent, and
// lie end to end. What is scanned comes from a source, which is a plain struct as a job is. It has
//
//   header               the name of its header
//   Total                Total{} adds nothing, and + is associative. The earlier operand is on the left.
//   load(spot)           the Total of one element
//   store(spot, total)   takes that element's running total. No element is loaded after it is stored.
//
// This file has the GPU's form, which reads and writes each element once. scan.hpp has the CPU's.
#pragma once

#include "base/divisor.hpp"
#include "compute/job_parts.hpp"
#include "compute/unroll.hpp"

namespace culvert::primitives {

struct Spot {
    int64_t item;
    int64_t line;
};

/// The total of a stretch of elements, from the last one in it that starts a line.
template <class Total>
struct Stretch {
    friend Stretch operator+(const Stretch& a, const Stretch& b) {
        return b.has_start != 0 ? b : Stretch{a.total + b.total, a.has_start};
    }

    Total total{};
    int32_t has_start = 0;
};

/// A value that one team leaves for others. Each word says for itself that it is written, so no fence is needed.
template <class T>
struct Notice {
    // NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.
    static constexpr int count = sizeof(T) / 4;
    struct Halves {
        uint32_t at[count];
    };

    void post(const T& value) {
        const auto halves = same_bits<Halves>(value);
        for (int i = 0; i < count; ++i) words[i] = uint64_t{1} << 32 | halves.at[i];
    }

    [[nodiscard]] T await() const {
        Halves halves{};
        for (uint64_t written = 0; written == 0;) {
            written = 1;
            for (int i = 0; i < count; ++i) {
                const uint64_t word = words[i];
                written &= word >> 32;
                halves.at[i] = static_cast<uint32_t>(word);
            }
        }
        return same_bits<T>(halves);
    }

    volatile uint64_t words[count];
    // NOLINTEND(modernize-avoid-c-arrays)
};

/// An item is a tile of elements. The tiles' totals form a tree with 32 children to a node, and a tile adds up the
/// earlier siblings of itself and of its ancestors. So the order of every sum is fixed, whichever tile finishes first.
template <class Source>
struct ScanTiles {
    using Total = typename Source::Total;
    using Sum = Stretch<Total>;

    static constexpr const char* header = Source::header;
    static constexpr bool needs_warps = true;
    static constexpr int threads = 256;
    static constexpr int levels = 7;

    // A thread's elements. An odd number keeps the lanes in different banks of shared memory.
    static constexpr int each = sizeof(Total) <= 8 ? 15 : sizeof(Total) <= 16 ? 9 : 5;
    static constexpr int tile = threads * each;

    // NOLINTBEGIN(modernize-avoid-c-arrays)
    struct Shared {
        Total totals[tile];
        Sum of_groups[threads / 32];
        Sum of_levels[levels];
    };
    // NOLINTEND(modernize-avoid-c-arrays)

    Source source;
    int64_t elements;
    int64_t extent;
    Divisor short_extent;  // The extent, unless that is longer than a tile.
    Notice<Sum>* tree;     // Each level has room for as many nodes as there are tiles. It starts as zeros.
    int64_t tiles;

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        Shared& shared = *team.template shared<Shared>();
        const int64_t first = item * tile;
        const int length = static_cast<int>(elements - first < tile ? elements - first : tile);
        const int64_t first_line = first / extent;
        const int64_t rest_of_line = (first_line + 1) * extent - first;
        const int second_line = rest_of_line < tile ? static_cast<int>(rest_of_line) : tile;
        const auto spot = [&](int i) {
            return Spot{first + i, first_line + (i < second_line ? 0 : 1 + short_extent.into(i - second_line))};
        };
        Total loaded[each];  // NOLINT(modernize-avoid-c-arrays)
        for_each_of(team, length, [&](int turn, int i) { loaded[turn] = source.load(spot(i)); });
        for_each_of(team, length, [&](int turn, int i) { shared.totals[i] = loaded[turn]; });
        team.sync();

        const int mine = team.member * each;
        int next_start = mine == 0 && rest_of_line == extent ? 0 : second_line;
        if (mine > second_line) next_start += (short_extent.into(mine - second_line - 1) + 1) * short_extent.value;
        const auto walk = [&](Sum sum, bool keeps) {
            int start = next_start;
            CULVERT_UNROLL
            for (int i = mine; i < mine + each; ++i) {
                if (i >= length) break;
                sum = sum + Sum{shared.totals[i], i == start};
                if (i == start) start = i < second_line ? second_line : i + short_extent.value;
                if (keeps) shared.totals[i] = sum.total;
            }
            return sum;
        };
        walk(sum_before(team, shared, item, walk({}, false)), true);
        team.sync();
        for_each_of(team, length, [&](int /*turn*/, int i) { source.store(spot(i), shared.totals[i]); });
    }

private:
    template <class Team, class F>
    static void for_each_of(const Team& team, int length, F visit) {
        // A whole tile has no branches, so that all of a thread's loads are in flight at once.
        if (length == tile) {
            CULVERT_UNROLL
            for (int turn = 0; turn < each; ++turn) visit(turn, team.member + turn * threads);
            return;
        }
        CULVERT_UNROLL
        for (int turn = 0; turn < each; ++turn) {
            if (team.member + turn * threads < length) visit(turn, team.member + turn * threads);
        }
    }

    // The sum of all that comes before a member's own.
    template <class Team>
    Sum sum_before(const Team& team, Shared& shared, int64_t item, const Sum& own) const {
        const Sum through = team.lane_running_sum(own);
        if (team.lane == 31) shared.of_groups[team.group] = through;
        team.sync();
        if (team.group == 0) {
            Sum whole{};
            for (const Sum& sum : shared.of_groups) whole = whole + sum;
            post_and_gather(team, shared, item, whole);
        } else if (team.group < levels && !completes(item, team.group)) {
            gather(team, shared, item, team.group);
        }
        team.sync();
        Sum before{};
        for (int level = levels - 1; level >= 0; --level) before = before + shared.of_levels[level];
        for (int group = 0; group < team.group; ++group) before = before + shared.of_groups[group];
        const Sum in_group = team.of_earlier_lane(through, 1);
        return team.lane > 0 ? before + in_group : before;
    }

    // Whether a tile is the last below its ancestor on a level.
    static bool completes(int64_t item, int level) { return ((item + 1) & ((int64_t{1} << 5 * level) - 1)) == 0; }

    template <class Team>
    void post_and_gather(const Team& team, Shared& shared, int64_t item, Sum whole) const {
        for (int level = 0; level < levels && completes(item, level); ++level) {
            if (team.lane == 0 && item + 1 < tiles) tree[level * tiles + (item >> 5 * level)].post(whole);
            whole = gather(team, shared, item, level) + whole;
        }
    }

    // A GPU starts the teams in order, so those that this waits for are running or done.
    template <class Team>
    Sum gather(const Team& team, Shared& shared, int64_t item, int level) const {
        const int64_t node = item >> 5 * level;
        const int siblings = static_cast<int>(node % 32);
        Sum sum{};
        if (siblings > 0) {
            if (team.lane < siblings) sum = tree[level * tiles + node - siblings + team.lane].await();
            sum = team.of_lane(team.lane_running_sum(sum), siblings - 1);
        }
        if (team.lane == 0) shared.of_levels[level] = sum;
        return sum;
    }
};

}  // namespace culvert::primitives
