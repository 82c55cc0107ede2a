// The jobs that count the digits of keys, and those that use the counts to find the first keys of each row.
#pragma once

#include "primitives/key_order.hpp"
#include "primitives/scan_jobs.hpp"

namespace culvert::primitives {

inline constexpr const char* digit_jobs = "primitives/digit_jobs.hpp";

/// The rank of the last key that a row keeps, as far as its digits are known, and how many with those digits it keeps.
struct Threshold {
    uint64_t rank;
    int64_t ties;
};

/// An item is a piece of a row. With no thresholds it counts the digits in every place. Otherwise it counts those in
/// one place, of the keys whose higher digits are the threshold's.
template <class Key>
struct CountDigits {
    static constexpr const char* header = digit_jobs;
    static constexpr int threads = 256;
    static constexpr int places = sizeof(Key);

    struct Shared {
        uint32_t counts[places * radix];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array.
    };

    const Key* keys;
    KeyOrder<Key> order;
    int64_t extent;
    int64_t piece;
    const Threshold* thresholds;
    int place;
    uint64_t* counts;
    uint8_t* varies;  // With no thresholds: set for each place in which the keys of some row differ.

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        uint32_t* own = team.template shared<Shared>()->counts;
        const int size = thresholds == nullptr ? places * radix : radix;
        for (int i = team.member; i < size; i += team.members) own[i] = 0;
        team.sync();

        const int64_t pieces = divide_up(extent, piece);
        const int64_t row = item / pieces;
        const int64_t first = item % pieces * piece;
        const int64_t length = extent - first < piece ? extent - first : piece;
        const auto key = [from = keys + row * extent + first](int64_t i) { return from[i]; };
        if (thresholds == nullptr) {
            share_out(team, length, key, [&](int64_t /*i*/, Key bits) {
                for (int p = 0; p < places; ++p) team.add_shared(&own[p * radix + order.digit(bits, p)], uint32_t{1});
            });
        } else {
            const auto known = static_cast<Key>(thresholds[row].rank);
            share_out(team, length, key, [&](int64_t /*i*/, Key bits) {
                if ((order.rank(bits) ^ known) >> 8 * place >> 8 == 0)
                    team.add_shared(&own[order.digit(bits, place)], uint32_t{1});
            });
        }
        team.sync();

        for (int i = team.member; i < size; i += team.members) {
            if (own[i] == 0) continue;
            team.add(&counts[row * size + i], own[i]);
            if (varies != nullptr && i % radix != order.digit(keys[row * extent], i / radix)) varies[i / radix] = 1;
        }
    }
};

/// Finds one more digit of a threshold, and clears the counts. An item is a row.
struct ChooseDigit {
    static constexpr const char* header = digit_jobs;
    static constexpr int threads = 32;

    struct Shared {
        int64_t counts[radix];  // NOLINT(modernize-avoid-c-arrays)
    };

    uint64_t* counts;
    Threshold* thresholds;
    int place;
    int64_t wanted;  // It is 0 after the first place.

    template <class Team>
    void operator()(const Team& team, int64_t row) const {
        int64_t* own = team.template shared<Shared>()->counts;
        for (int i = team.member; i < radix; i += team.members) {
            own[i] = static_cast<int64_t>(counts[row * radix + i]);
            counts[row * radix + i] = 0;
        }
        team.sync();
        if (team.member > 0) return;
        int64_t ties = wanted + thresholds[row].ties;
        uint64_t digit = 0;
        for (; digit + 1 < radix && own[digit] < ties; ++digit) ties -= own[digit];
        thresholds[row] = {thresholds[row].rank | digit << 8 * place, ties};
    }
};

/// The source of a scan that keeps each row's keys up to its threshold, in their order, with their positions.
template <class Key>
struct KeepFirst {
    static constexpr const char* header = digit_jobs;

    struct Total {
        friend Total operator+(Total a, Total b) { return {a.earlier + b.earlier, a.tied + b.tied}; }

        int64_t earlier = 0;
        int64_t tied = 0;
    };

    const Key* keys;
    KeyOrder<Key> order;
    const Threshold* thresholds;
    int64_t extent;
    int64_t count;
    Key* kept;
    int64_t* positions;

    [[nodiscard]] Total load(Spot spot) const {
        const uint64_t rank = order.rank(keys[spot.item]);
        return {rank < thresholds[spot.line].rank, rank == thresholds[spot.line].rank};
    }

    void store(Spot spot, Total total) const {
        const Total own = load(spot);
        const int64_t ties = thresholds[spot.line].ties;
        if (own.earlier == 0 && (own.tied == 0 || total.tied > ties)) return;
        const int64_t number = total.earlier + (total.tied < ties ? total.tied : ties);
        if (number == 0 || number > count) return;
        kept[spot.line * count + number - 1] = keys[spot.item];
        positions[spot.line * count + number - 1] = spot.item - spot.line * extent;
    }
};

}  // namespace culvert::primitives
