// Compressed rows as jobs see them.
#pragma once

#include "compute/job_parts.hpp"

namespace culvert::sparse {

using Index = int32_t;

/// The first of the sorted indices from `begin` to `end` that is not below a value, or `end`.
template <class Key, class Value>
Index search(const Key* indices, Index begin, Index end, Value value) {
    while (begin < end) {
        const Index middle = begin + (end - begin) / 2;
        if (indices[middle] < value) {
            begin = middle + 1;
        } else {
            end = middle;
        }
    }
    return begin;
}

template <class T>
struct Rows {
    const Index* offsets;
    const Index* indices;
    T* values;

    [[nodiscard]] Index begin(int64_t i) const { return offsets[i]; }
    [[nodiscard]] Index end(int64_t i) const { return offsets[i + 1]; }

    /// The entry at a position, or -1.
    [[nodiscard]] Index find(int64_t i, int64_t j) const {
        const Index e = search(indices, begin(i), end(i), j);
        return e < end(i) && indices[e] == j ? e : -1;
    }

    [[nodiscard]] T at(int64_t i, int64_t j) const {
        const Index e = find(i, j);
        return e >= 0 ? values[e] : T{};
    }

    /// Row i times a vector, added in order as a Sum. So the row is short, or the Sum is wider than T.
    template <class Sum = T>
    Sum times(int64_t i, const T* x) const {
        Sum sum{};
        const Index last = end(i);
        for (Index e = begin(i); e < last; ++e) sum += convert<Sum>(values[e]) * convert<Sum>(x[indices[e]]);
        return sum;
    }
};

}  // namespace culvert::sparse
