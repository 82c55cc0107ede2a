#pragma once

#include "operations/axis_jobs.hpp"

namespace culvert::operations {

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
    static constexpr const char* header = "operations/top_k_jobs.hpp";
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
    static constexpr const char* header = "operations/top_k_jobs.hpp";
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

}  // namespace culvert::operations
