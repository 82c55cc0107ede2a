// Sorting a few keys on the CPU. Comparing each with all the others takes vectors and no branch, which is quicker than
// any sort that must guess its branches.
#pragma once

#include <array>
#include <span>

#include "base/vectorised.hpp"

namespace culvert::primitives {

/// The most that sort_few takes.
template <class Number>
inline constexpr int few_keys = sizeof(Number) < 8 ? 256 : 160;

/// Calls move(i, place) for each i below a count, with the place of key_of(i) in a stable sort. The keys are int32 or
/// int64.
template <class Key, class Move>
void sort_few(int count, Key key_of, Move move) {
    using Number = decltype(key_of(0));
    constexpr int lanes = 32 / sizeof(Number) * 2;
    // NOLINTBEGIN(*-member-init): there may be very few.
    std::array<Number, few_keys<Number> + lanes> keys;
    std::array<Number, few_keys<Number>> places;
    // NOLINTEND(*-member-init)
    for (int i = 0; i < count; ++i) keys[i] = key_of(i);
    std::fill_n(&keys[count], lanes, 0);
    vectorised([count, all = keys.data(), out = places.data()] {
        for (int first = 0; first < count; first += lanes) {
            std::array<Number, lanes> own;  // NOLINT(*-member-init)
            std::array<Number, lanes> before{};
            std::copy_n(all + first, lanes, own.begin());
            const auto compare = [&](int begin, int end, auto precedes) {
                for (int j = begin; j < end; ++j) {
                    CULVERT_KEEP_ROLLED
                    for (Number lane = 0; lane < lanes; ++lane) before[lane] += precedes(j, lane) ? 1 : 0;
                }
            };
            const int next = std::min(first + lanes, count);
            compare(0, first, [&](int j, Number lane) { return all[j] <= own[lane]; });
            compare(first, next,
                    [&](int j, Number lane) { return j - first < lane ? all[j] <= own[lane] : all[j] < own[lane]; });
            compare(next, count, [&](int j, Number lane) { return all[j] < own[lane]; });
            std::ranges::copy(before, out + first);
        }
    });
    for (int i = 0; i < count; ++i) move(i, static_cast<int>(places[i]));
}

/// The same for any number of items, which it may sort in place first.
template <class Item, class Key, class Move>
void sort_items(std::span<Item> items, Key Item::* key, Move move) {
    const auto count = static_cast<int>(items.size());
    if (count <= few_keys<Key>) return sort_few(count, [&](int i) { return items[i].*key; }, move);
    std::ranges::stable_sort(items, {}, key);
    for (int i = 0; i < count; ++i) move(i, i);
}

}  // namespace culvert::primitives
