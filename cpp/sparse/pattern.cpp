#include "sparse/pattern.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace culvert::sparse {

Index Pattern::find(Index i, Index j) const { return Rows<float>{offsets.data(), indices.data(), nullptr}.find(i, j); }

Index longest_row(const Indices& offsets) {
    Index longest = 0;
    for (size_t i = 1; i < offsets.size(); ++i) longest = std::max(longest, offsets[i] - offsets[i - 1]);
    return longest;
}

void accumulate_offsets(Indices& counts) {
    int64_t total = 0;
    for (Index& count : counts) {
        total += count;
        count = narrow(total, "the number of entries");
    }
}

Pattern transpose(const Pattern& pattern) {
    return group_by_row(pattern.columns, pattern.rows, [&](auto emit) {
        for (Index i = 0; i < pattern.rows; ++i) {
            for (const Index j : pattern.row(i)) emit(j, i);
        }
    });
}

Indices invert(const Indices& order) {
    Indices positions(order.size());
    for (Index position = 0; position < std::ssize(order); ++position) positions[order[position]] = position;
    return positions;
}

}  // namespace culvert::sparse
