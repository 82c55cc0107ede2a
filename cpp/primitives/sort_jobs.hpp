// The GPU's radix sort. A team sorts short rows by itself. Long ones take one pass over memory for each byte of the
// key, by Adinets and Merrill's Onesweep.
#pragma once

#include "base/divisor.hpp"
#include "compute/job_parts.hpp"
#include "compute/unroll.hpp"
#include "primitives/key_order.hpp"

namespace culvert::primitives {

inline constexpr const char* sort_jobs = "primitives/sort_jobs.hpp";

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.

/// Puts a tile in the order of one digit. It lies in shared memory. A group holds a stretch of the tile, and takes
/// a lane's width of it at each turn.
template <int Threads, int Each>
struct Ranking {
    static constexpr int groups = Threads / 32;

    /// Of the digit whose value is a member's number.
    struct Digit {
        int count;
        int start;
    };

    template <class Team>
    static int index(const Team& team, int turn) {
        return (team.group * Each + turn) * 32 + team.lane;
    }

    /// Calls visit(turn, index) for each of a member's elements.
    template <class Team, class F>
    static void for_each(const Team& team, int length, F visit) {
        CULVERT_UNROLL
        for (int turn = 0; turn < Each; ++turn) {
            if (index(team, turn) < length) visit(turn, index(team, turn));
        }
    }

    /// Sets the place of each of a member's elements. counted(count) is called as early as can be, for each digit.
    template <class Team, class F, class G>
    Digit rank(const Team& team, int length, F digit_at, int (&places)[Each], G counted) {
        uint16_t* own = counts[team.group];
        for (int i = team.lane; i < radix; i += 32) own[i] = 0;
        team.sync_lanes();
        CULVERT_UNROLL
        for (int turn = 0; turn < Each; ++turn) {
            if (index(team, turn) - team.lane >= length) continue;
            const bool live = index(team, turn) < length;
            const int digit = digit_at(turn);
            uint32_t alike = team.lanes_where(live);
            CULVERT_UNROLL
            for (int bit = 1; bit < radix; bit *= 2) {
                const uint32_t set = team.lanes_where((digit & bit) != 0);
                alike &= (digit & bit) != 0 ? set : ~set;
            }
            const int place = own[digit] + team.count_bits(alike & ((1U << team.lane) - 1));
            team.sync_lanes();
            if (live && alike >> team.lane == 1) own[digit] = static_cast<uint16_t>(place + 1);
            team.sync_lanes();
            places[turn] = place | digit << 16;
        }
        team.sync();

        Digit mine{};
        if (team.member < radix) {
            for (int group = 0; group < groups; ++group) mine.count += counts[group][team.member];
            counted(mine.count);
        }
        mine.start = static_cast<int>(sum_before(team, mine.count));
        for (int group = 0, start = mine.start; group < groups && team.member < radix; ++group) {
            const int count = counts[group][team.member];
            counts[group][team.member] = static_cast<uint16_t>(start);
            start += count;
        }
        team.sync();
        for_each(team, length,
                 [&](int turn, int /*i*/) { places[turn] = own[places[turn] >> 16] + (places[turn] & 0xffff); });
        return mine;
    }

    /// The sum of the earlier members' numbers.
    template <class Team, class T>
    T sum_before(const Team& team, T number) {
        T sum = team.lane_running_sum(number);
        if (team.lane == 31) of_groups[team.group] = sum;
        team.sync();
        for (int group = 0; group < team.group; ++group) sum += static_cast<T>(of_groups[group]);
        return sum - number;
    }

    uint16_t counts[groups][radix];
    uint64_t of_groups[groups];
};

/// An item is as many whole rows as fit a tile. The outputs have `kept` columns, and either may be null.
template <class Key>
struct SortRows {
    static constexpr const char* header = sort_jobs;
    static constexpr bool needs_warps = true;
    static constexpr int threads = 256;
    static constexpr int each = 16;
    static constexpr int tile = threads * each;

    /// Up to this extent, comparing each pair of a row's keys is quicker.
    static constexpr int longest_compared = 64;

    using Rank = Ranking<threads, each>;
    struct Shared {
        Key ranks[tile];
        uint16_t origins[tile];
        Rank ranking;
    };

    const Key* keys;
    const void* values;
    KeyOrder<Key> order;
    int64_t rows;
    Divisor extent;
    int kept;
    Key* sorted_keys;
    void* sorted_values;
    bool has_wide_values;

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        Shared& shared = *team.template shared<Shared>();
        const int most_rows = tile / extent.value;
        const int64_t first_row = item * most_rows;
        const int length = static_cast<int>(rows - first_row < most_rows ? rows - first_row : most_rows) * extent.value;
        const int64_t first = first_row * extent.value;
        if (extent.value <= longest_compared) {
            order_by_comparing(team, shared, keys + first, length);
        } else {
            order_by_digits(team, shared, keys + first, length);
        }
        for (int i = team.member; i < length; i += threads) {
            int row = i;
            const int column = extent.take(row);
            if (column >= kept) continue;
            const int64_t to = (first_row + row) * kept + column;
            const int64_t from = first + shared.origins[i];
            if (sorted_keys != nullptr) sorted_keys[to] = keys[from];
            if (sorted_values == nullptr) continue;
            if (values == nullptr) {
                static_cast<int64_t*>(sorted_values)[to] = shared.origins[i] - row * extent.value;
            } else if (has_wide_values) {
                static_cast<uint64_t*>(sorted_values)[to] = static_cast<const uint64_t*>(values)[from];
            } else {
                static_cast<uint32_t*>(sorted_values)[to] = static_cast<const uint32_t*>(values)[from];
            }
        }
    }

private:
    template <class Team>
    void order_by_comparing(const Team& team, Shared& shared, const Key* from, int length) const {
        Rank::for_each(team, length, [&](int /*turn*/, int i) { shared.ranks[i] = order.rank(from[i]); });
        team.sync();
        for (int i = team.member; i < length; i += threads) {
            const int start = extent.into(i) * extent.value;
            const Key own = shared.ranks[i];
            int place = start;
            for (int j = start; j < start + extent.value; ++j)
                place += shared.ranks[j] < own || (shared.ranks[j] == own && j < i) ? 1 : 0;
            shared.origins[place] = static_cast<uint16_t>(i);
        }
        team.sync();
    }

    // The row's number within the tile is the highest digit.
    template <class Team>
    void order_by_digits(const Team& team, Shared& shared, const Key* from, int length) const {
        Key ranks[each] = {};
        int origins[each] = {};
        int places[each];
        Rank::for_each(team, length, [&](int turn, int i) {
            ranks[turn] = order.rank(from[i]);
            origins[turn] = i;
        });
        constexpr int bytes = sizeof(Key);
        for (int place = 0; place < bytes + (length > extent.value ? 1 : 0); ++place) {
            const auto digit = [&](int turn) {
                return place < bytes ? order.digit_of(ranks[turn], place) : extent.into(origins[turn]);
            };
            shared.ranking.rank(team, length, digit, places, [](int /*count*/) {});
            Rank::for_each(team, length, [&](int turn, int /*i*/) {
                shared.ranks[places[turn]] = ranks[turn];
                shared.origins[places[turn]] = static_cast<uint16_t>(origins[turn]);
            });
            team.sync();
            Rank::for_each(team, length, [&](int turn, int i) {
                ranks[turn] = shared.ranks[i];
                origins[turn] = shared.origins[i];
            });
        }
    }
};

/// Where keys or values come from, and go to. The passes take turns with the spares, so the first may be the output.
template <class T>
struct Route {
    [[nodiscard]] const T* from(int done, int left) const { return done == 0 ? input : spare(left + 1); }
    [[nodiscard]] T* to(int left) const { return left == 0 ? output : spare(left); }
    [[nodiscard]] T* spare(int left) const { return left % 2 == 0 ? first_spare : second_spare; }

    const T* input;
    T* output;
    T* first_spare;
    T* second_spare;
};

/// Moves the keys of long rows into the order of one digit. An item is a tile of a row.
template <class Key, class Value>
struct SortByDigit {
    static constexpr const char* header = sort_jobs;
    static constexpr bool needs_warps = true;
    static constexpr int threads = 384;
    static constexpr int resident = 2;
    static constexpr int each = sizeof(Key) == 8 || sizeof(Value) == 8 ? 12 : 16;
    static constexpr int tile = threads * each;

    using Rank = Ranking<threads, each>;
    struct Shared {
        union {
            Key keys[tile];
            Value values[tile];
        };
        int64_t shifts[radix];  // From a place in the tile to that in the array.
        Rank ranking;
    };

    Route<Key> keys;
    Route<Value> values;  // With no input they are positions, and the output is int64. With no output there are none.
    KeyOrder<Key> order;
    int64_t extent;
    int place;
    const uint64_t* counts;  // CountDigits gives these two.
    const uint64_t* varies;
    volatile uint64_t* notices;  // One for each digit of each tile. They start as zeros, and serve every pass.

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        // A place in which no keys differ needs no pass, but one pass must fill the output.
        const uint64_t passes = *varies != 0 ? *varies : 1;
        if ((passes >> 8 * place & 1) == 0) return;
        const int left = team.count_bits(passes >> 8 * place) - 1;
        const int done = team.count_bits(passes) - left - 1;

        Shared& shared = *team.template shared<Shared>();
        const int64_t tiles = divide_up(extent, tile);
        const int64_t row = item / tiles;
        const int64_t column = (item - row * tiles) * tile;
        const int64_t first = row * extent + column;
        const int length = static_cast<int>(extent - column < tile ? extent - column : tile);

        Key own[each] = {};
        int places[each];
        const Key* from = keys.from(done, left) + first;
        Rank::for_each(team, length, [&](int turn, int i) { own[turn] = from[i]; });
        volatile uint64_t* notice = notices + item * radix + team.member;
        const typename Rank::Digit digit = shared.ranking.rank(
            team, length, [&](int turn) { return order.digit(own[turn], place); }, places,
            [&](int count) {
                if (column > 0) *notice = stamp() | count;
            });
        Rank::for_each(team, length, [&](int turn, int /*i*/) { shared.keys[places[turn]] = own[turn]; });

        Value carried[each];
        if (values.output != nullptr) {
            const Value* source = values.from(done, left);
            Rank::for_each(team, length, [&](int turn, int i) {
                carried[turn] = source != nullptr ? source[first + i] : static_cast<Value>(column + i);
            });
        }

        const bool has_digit = team.member < radix;
        uint64_t before = 0;
        if (column == 0) {
            const uint64_t count = has_digit ? counts[(row * sizeof(Key) + place) * radix + team.member] : 0;
            before = row * extent + shared.ranking.sum_before(team, count);
        } else if (has_digit) {
            before = look_back(notice);
        }
        if (has_digit) {
            *notice = stamp() | is_complete | (before + digit.count);
            shared.shifts[team.member] = static_cast<int64_t>(before) - digit.start;
        }
        team.sync();

        uint8_t digits[each];
        Key* to = keys.to(left);
        for_each_placed(team, length, [&](int turn, int i) {
            digits[turn] = static_cast<uint8_t>(order.digit(shared.keys[i], place));
            if (to != nullptr) to[shared.shifts[digits[turn]] + i] = shared.keys[i];
        });
        if (values.output == nullptr) return;
        team.sync();
        Rank::for_each(team, length, [&](int turn, int /*i*/) { shared.values[places[turn]] = carried[turn]; });
        team.sync();
        const auto write = [&](auto* target) {
            for_each_placed(team, length,
                            [&](int turn, int i) { target[shared.shifts[digits[turn]] + i] = shared.values[i]; });
        };
        if (left == 0 && values.input == nullptr) return write(reinterpret_cast<uint64_t*>(values.output));
        write(values.to(left));
    }

private:
    // A notice has the pass, whether it counts all the earlier tiles too, and the count.
    static constexpr uint64_t is_complete = uint64_t{1} << 59;

    [[nodiscard]] uint64_t stamp() const { return static_cast<uint64_t>(place + 1) << 60; }

    // A GPU starts the teams in order, so those that this waits for are running or done.
    [[nodiscard]] uint64_t look_back(const volatile uint64_t* notice) const {
        for (uint64_t sum = 0;;) {
            notice -= radix;
            uint64_t word = *notice;
            while (word < stamp()) word = *notice;
            sum += word & (is_complete - 1);
            if ((word & is_complete) != 0) return sum;
        }
    }

    template <class Team, class F>
    static void for_each_placed(const Team& team, int length, F visit) {
        CULVERT_UNROLL
        for (int turn = 0; turn < each; ++turn) {
            if (team.member + turn * threads < length) visit(turn, team.member + turn * threads);
        }
    }
};

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace culvert::primitives
