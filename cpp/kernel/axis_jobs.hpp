// The jobs along an axis. Their arrays are packed, and folded to three axes, of which the middle one is theirs.
#pragma once

#include "core/fault.hpp"
#include "core/job_parts.hpp"
#include "core/steps.hpp"

namespace culvert::kernel {

inline constexpr const char* axis_jobs = "kernel/axis_jobs.hpp";

/// An item's place in an array whose middle axis has some extent.
struct Folded {
    Folded(int64_t item, int64_t extent, int64_t inner)
        : outer(item / inner / extent), position(item / inner % extent), within(item % inner), inner(inner) {}

    /// The same line's element in an array with another extent.
    [[nodiscard]] int64_t at(int64_t extent, int64_t other) const { return (outer * extent + other) * inner + within; }

    int64_t outer;
    int64_t position;
    int64_t within;
    int64_t inner;
};

struct FindStray {
    static constexpr const char* header = axis_jobs;
    using Total = First;
    const int64_t* indices;
    int64_t extent;

    First operator()(int64_t i) const { return First::where(indices[i] < 0 || indices[i] >= extent, i); }
};

/// An item is an output. There is an index for each slice or, with `per_element`, for each output.
template <class T>
struct Take {
    static constexpr const char* header = axis_jobs;
    const T* x;
    const int64_t* indices;
    T* y;
    int64_t extent;
    int64_t count;
    int64_t inner;
    bool per_element;
    int64_t* alarm;

    void operator()(int64_t item) const {
        const Folded place(item, count, inner);
        const int64_t index = indices[per_element ? item : place.position];
        if (index >= 0 && index < extent) {
            y[item] = x[place.at(extent, index)];
        } else {
            y[item] = T{};
            if (alarm != nullptr) sound(alarm, Fault::stray_index, index);
        }
    }
};

template <class T>
struct Count {
    static constexpr const char* header = axis_jobs;
    T* y;

    void operator()(int64_t item) const { y[item] = convert<T>(item); }
};

/// An item is a piece of a line. With `totals` it leaves the piece's sum there. Otherwise it writes the running sums,
/// from those of the earlier pieces in `carried`, which is null if there is only one.
template <class T, class Sum>
struct Accumulate {
    static constexpr const char* header = axis_jobs;
    static constexpr int64_t piece = 32;
    const T* x;
    T* y;
    Sum* totals;
    const Sum* carried;
    int64_t extent;
    int64_t inner;

    void operator()(int64_t item) const {
        const Folded place(item, divide_up(extent, piece), inner);
        const int64_t first = place.position * piece;
        Sum sum = carried != nullptr && first > 0 ? carried[item - inner] : Sum{};
        for (int64_t i = first; i < first + piece && i < extent; ++i) {
            sum = steps::add(sum, convert<Sum>(x[place.at(extent, i)]));
            if (totals == nullptr) y[place.at(extent, i)] = convert<T>(sum);
        }
        if (totals != nullptr) totals[item] = sum;
    }
};

/// An element on its way to being ranked. No two of a line are equal.
struct alignas(16) Candidate {
    uint64_t key;  // The best has the lowest.
    int64_t index;

    template <class T>
    static Candidate of(T value, int64_t index, bool smallest) {
        constexpr uint64_t sign = uint64_t{1} << 63;
        uint64_t rising = 0;
        if constexpr (is_integer_v<T>) {
            rising = static_cast<uint64_t>(value) ^ (T(-1) < T(0) ? sign : 0);
        } else {
            // Adding zero makes the two zeros one.
            const double real = convert<double>(value) + 0.0;
            const auto bits = same_bits<uint64_t>(real);
            rising = real != real ? ~uint64_t{0} : (bits & sign) != 0 ? ~bits : bits | sign;
        }
        return {smallest ? rising : ~rising, index};
    }

    friend bool operator<(Candidate a, Candidate b) { return a.key != b.key ? a.key < b.key : a.index < b.index; }
};

/// An item is an element. Each line of candidates is contiguous.
template <class T>
struct Nominate {
    static constexpr const char* header = axis_jobs;
    const T* x;
    Candidate* candidates;
    int64_t extent;
    int64_t inner;
    bool smallest;

    void operator()(int64_t item) const {
        const Folded place(item, extent, inner);
        candidates[(place.outer * inner + place.within) * extent + place.position] =
            Candidate::of(x[item], place.position, smallest);
    }
};

/// Merges each pair of a line's sorted runs, and keeps the best of each. An item is a candidate, whose place is its own
/// rank plus that in the other run.
struct MergeRuns {
    static constexpr const char* header = axis_jobs;
    const Candidate* from;
    Candidate* to;
    int64_t length;  // Of a line.
    int64_t run;
    int64_t merged_length;
    int64_t merged_run;

    void operator()(int64_t item) const {
        const int64_t position = item % length;
        const Candidate* line = from + (item - position);
        const int64_t number = position / run;
        const int64_t start = (number ^ 1) * run < length ? (number ^ 1) * run : length;
        int64_t low = start;
        for (int64_t high = start + run < length ? start + run : length; low < high;) {
            const int64_t middle = (low + high) / 2;
            line[middle] < line[position] ? low = middle + 1 : high = middle;
        }
        const int64_t rank = position - number * run + low - start;
        if (rank < merged_run) to[item / length * merged_length + number / 2 * merged_run + rank] = line[position];
    }
};

}  // namespace culvert::kernel
