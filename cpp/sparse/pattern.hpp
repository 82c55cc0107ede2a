// Compressed rows on the host.
#pragma once

#include <span>

#include "os/host_vector.hpp"
#include "sparse/rows.hpp"
#include "threads/parallel.hpp"

namespace culvert::sparse {

using Indices = HostVector<Index>;

/// Where a matrix has entries. Unless its maker says otherwise, each row is sorted and has no duplicates.
struct Pattern {
    Index rows = 0;
    Index columns = 0;
    Indices offsets;
    Indices indices;

    [[nodiscard]] Index entries() const { return offsets[rows]; }

    [[nodiscard]] std::span<const Index> row(int64_t i) const {
        return {indices.data() + offsets[i], indices.data() + offsets[i + 1]};
    }

    /// The entry at a position, or -1.
    [[nodiscard]] Index find(Index i, Index j) const;

    /// Calls visit(i) for each row, on several threads.
    template <class F>
    void for_each_row(F&& visit) const {
        parallel_ranges(rows, 16384, [&](int64_t begin, int64_t end) {
            for (auto i = static_cast<Index>(begin); i < end; ++i) visit(i);
        });
    }
};

template <class T>
struct HostCsr : Pattern {
    HostVector<T> values;
};

Index longest_row(const Indices& offsets);

/// Turns counts into offsets in place, where counts[0] is 0 and counts[i + 1] belongs to i. Refuses an overflow.
void accumulate_offsets(Indices& counts);

/// A counting sort. for_each(emit) calls emit(row, column) for each entry, and is run twice. Each row keeps the
/// order that its entries came in.
template <class F>
Pattern group_by_row(Index rows, Index columns, F&& for_each) {
    Pattern result{rows, columns, Indices(static_cast<size_t>(rows) + 1, 0), {}};
    for_each([&](Index i, Index /*j*/) { ++result.offsets[i + 1]; });
    accumulate_offsets(result.offsets);
    result.indices.resize(result.entries());
    Indices next = result.offsets;
    for_each([&](Index i, Index j) { result.indices[next[i]++] = j; });
    return result;
}

Pattern transpose(const Pattern& pattern);

/// The transpose, with transform(value) in place of each value.
template <class T, class F>
HostCsr<T> transpose(const HostCsr<T>& matrix, F&& transform) {
    HostCsr<T> result{transpose(matrix), HostVector<T>(matrix.values.size())};
    Indices next = result.offsets;
    for (Index e = 0; e < matrix.entries(); ++e) result.values[next[matrix.indices[e]]++] = transform(matrix.values[e]);
    return result;
}

/// Where each item stands in an order.
Indices invert(const Indices& order);

}  // namespace culvert::sparse
