#pragma once

#include "primitives/combining.hpp"
#include "primitives/folded.hpp"
#include "primitives/scan_jobs.hpp"

namespace culvert::primitives {

inline constexpr const char* accumulate_jobs = "primitives/accumulate_jobs.hpp";

/// The source of a scan along the last axis.
template <Combine How, class T>
struct AlongRows {
    static constexpr const char* header = accumulate_jobs;
    using Total = Combined<How, T>;
    const T* x;
    T* y;

    [[nodiscard]] Total load(Spot spot) const { return {Total::widened(x[spot.item])}; }
    void store(Spot spot, Total total) const { y[spot.item] = convert<T>(total.value); }
};

/// A scan along any other axis, where neighbours in memory belong to different lines. An item is a piece of a line.
/// With `totals` it leaves the piece's total there. Otherwise it writes the running totals, from those of the earlier
/// pieces in `carried`, which is null if there is only one.
template <Combine How, class T>
struct AlongColumns {
    static constexpr const char* header = accumulate_jobs;
    static constexpr int64_t piece = 32;
    using Sum = Combined<How, T>;
    using Kept = typename Sum::Kept;
    const T* x;
    T* y;
    Kept* totals;
    const Kept* carried;
    int64_t extent;
    int64_t inner;

    void operator()(int64_t item) const {
        const Folded place(item, divide_up(extent, piece), inner);
        const int64_t first = place.position * piece;
        Sum sum = carried != nullptr && first > 0 ? Sum{carried[item - inner]} : Sum{};
        for (int64_t i = first; i < first + piece && i < extent; ++i) {
            sum = sum + Sum{Sum::widened(x[place.at(extent, i)])};
            if (totals == nullptr) y[place.at(extent, i)] = convert<T>(sum.value);
        }
        if (totals != nullptr) totals[item] = sum.value;
    }
};

/// The source of a scan over segments of any lengths. Element i is x[order[i]].
template <Combine How, class T>
struct WithinSegments {
    static constexpr const char* header = accumulate_jobs;
    using Sum = Combined<How, T>;

    struct Total {
        friend Total operator+(const Total& a, const Total& b) {
            return {a.starts + b.starts, b.starts > 0 ? b.sum : a.sum + b.sum};
        }

        int64_t starts = 0;
        Sum sum;
    };

    const uint8_t* starts;
    const int64_t* order;
    const T* x;
    T* y;
    int64_t count;
    bool reduces;  // Whether y has only the total of each segment.

    [[nodiscard]] Total load(Spot spot) const { return {starts[spot.item], {Sum::widened(x[order[spot.item]])}}; }

    void store(Spot spot, const Total& total) const {
        if (!reduces) {
            y[order[spot.item]] = convert<T>(total.sum.value);
        } else if (spot.item + 1 == count || starts[spot.item + 1] != 0) {
            y[total.starts - 1] = convert<T>(total.sum.value);
        }
    }
};

}  // namespace culvert::primitives
