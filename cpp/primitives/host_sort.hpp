// The CPU's radix sort. It splits a long row by its highest digits, on every core, until the parts fit a cache, and
// sorts those from their lowest digit.
#pragma once

#include <array>
#include <numeric>

#include "os/host_vector.hpp"
#include "primitives/host_few.hpp"
#include "primitives/key_order.hpp"
#include "threads/parallel.hpp"

namespace culvert::primitives {

template <class Key, class Value>
class HostSort {
public:
    /// `values` may be null.
    struct Pairs {
        [[nodiscard]] Pairs from(int64_t i) const { return {keys + i, values != nullptr ? values + i : nullptr}; }

        void set(int64_t i, const Pairs& other, int64_t j) const {
            keys[i] = other.keys[j];
            if (values != nullptr) values[i] = other.values[j];
        }

        Key* keys;
        Value* values;
    };

    explicit HostSort(KeyOrder<Key> order) : order_(order) {}

    /// In place. With `numbers`, it first sets each value to its position.
    void sort_rows(Pairs pairs, int64_t rows, int64_t extent, bool numbers) const {
        parallel_ranges(rows, divide_up(piece, extent), [&](int64_t begin, int64_t end) {
            HostVector<Key> keys(extent);
            HostVector<Value> values(pairs.values != nullptr ? extent : 0);
            const Pairs spare{keys.data(), pairs.values != nullptr ? values.data() : nullptr};
            for (int64_t row = begin; row < end; ++row) {
                const Pairs line = pairs.from(row * extent);
                parallel_ranges(numbers ? extent : 0, piece, [&](int64_t first, int64_t last) {
                    std::iota(line.values + first, line.values + last, static_cast<Value>(first));
                });
                sort(line, spare, extent, sizeof(Key), false);
            }
        });
    }

private:
    using Counts = std::array<int64_t, radix>;
    using Number = std::conditional_t<sizeof(Key) == 8, int64_t, int32_t>;

    static constexpr int64_t piece = 65536;
    static constexpr int most_passes = std::min<int>(sizeof(Key), 4);

    // The keys differ only in their lowest places.
    void sort(Pairs data, Pairs spare, int64_t count, int places, bool ends_in_spare) const {
        if (count <= std::min<int64_t>(few_keys<Number>, 64 * places)) {
            const auto number = [&, order = order_](int i) {
                return static_cast<Number>(order.rank(data.keys[i])) ^ lowest_integer<Number>;
            };
            sort_few(static_cast<int>(count), number, [&](int i, int place) { spare.set(place, data, i); });
            std::swap(data, spare);
            ends_in_spare = !ends_in_spare;
        } else if (places > most_passes || (places > 0 && count > piece)) {
            return split(data, spare, count, places - 1, ends_in_spare);
        } else {
            std::array<Counts, most_passes> counts{};
            for_each_rank(data.keys, places > 0 ? count : 0, [&](int64_t /*i*/, Key rank) {
                for (int place = 0; place < most_passes; ++place) ++counts[place][order_.digit_of(rank, place)];
            });
            for (int place = 0; place < places; ++place) {
                Counts& next = counts[place];
                if (next[order_.digit(data.keys[0], place)] == count) continue;
                std::exclusive_scan(next.begin(), next.end(), next.begin(), int64_t{0});
                distribute(data, count, place, next, spare);
                std::swap(data, spare);
                ends_in_spare = !ends_in_spare;
            }
        }
        if (!ends_in_spare) return;
        std::copy_n(data.keys, count, spare.keys);
        if (data.values != nullptr) std::copy_n(data.values, count, spare.values);
    }

    // The ranks are worked out in vectors, a few at a time.
    template <class F>
    void for_each_rank(const Key* keys, int64_t count, F visit) const {
        std::array<Key, 256> ranks;  // NOLINT(*-member-init)
        for (int64_t first = 0; first < count; first += std::ssize(ranks)) {
            const int64_t length = std::min(count - first, std::ssize(ranks));
            vectorised([=, order = order_, out = ranks.data()] {
                for (int64_t i = 0; i < length; ++i) out[i] = order.rank(keys[first + i]);
            });
            for (int64_t i = 0; i < length; ++i) visit(first + i, ranks[i]);
        }
    }

    void distribute(Pairs from, int64_t count, int place, Counts& next, Pairs to) const {
        for_each_rank(from.keys, count, [=, &next](int64_t i, Key rank) {
            to.set(next[KeyOrder<Key>::digit_of(rank, place)]++, from, i);
        });
    }

    void split(Pairs data, Pairs spare, int64_t count, int place, bool ends_in_spare) const {
        std::vector<Counts> of_pieces(divide_up(count, piece));
        parallel_ranges(count, piece, [&](int64_t begin, int64_t end) {
            Counts counts{};
            for_each_rank(data.keys + begin, end - begin,
                          [&](int64_t /*i*/, Key rank) { ++counts[order_.digit_of(rank, place)]; });
            of_pieces[begin / piece] = counts;
        });
        std::array<int64_t, radix + 1> starts{};
        for (int digit = 0; digit < radix; ++digit) {
            int64_t next = starts[digit];
            for (Counts& counts : of_pieces) next += std::exchange(counts[digit], next);
            if (next - starts[digit] == count) return sort(data, spare, count, place, ends_in_spare);
            starts[digit + 1] = next;
        }
        parallel_ranges(count, piece, [&](int64_t begin, int64_t end) {
            distribute(data.from(begin), end - begin, place, of_pieces[begin / piece], spare);
        });
        parallel_ranges(radix, count > piece ? 1 : radix, [&](int64_t begin, int64_t end) {
            for (int64_t digit = begin; digit < end; ++digit) {
                const int64_t start = starts[digit];
                if (starts[digit + 1] > start)
                    sort(spare.from(start), data.from(start), starts[digit + 1] - start, place, !ends_in_spare);
            }
        });
    }

    KeyOrder<Key> order_;
};

}  // namespace culvert::primitives
