#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "threads/parallel.hpp"

namespace culvert::solver {

/// The base-2 logarithms of the magnitudes of a matrix's entries, in compressed rows and without the zeros.
struct Levels {
    struct Entry {
        int32_t column;
        float level;
    };

    explicit Levels(int64_t columns) : columns(columns) {}

    void add(int32_t column, double size) {
        if (size > 0) entries.push_back({column, static_cast<float>(std::min(std::log2(size), 1025.0))});
    }

    void end_row() { offsets.push_back(std::ssize(entries)); }

    [[nodiscard]] int64_t rows() const { return std::ssize(offsets) - 1; }

    [[nodiscard]] std::span<const Entry> row(int64_t i) const {
        return {entries.data() + offsets[i], entries.data() + offsets[i + 1]};
    }

    /// Calls visit(i) for each row, on several threads.
    template <class F>
    void for_each_row(F visit) const {
        parallel_ranges(rows(), divide_up(32768 * rows() + 1, std::ssize(entries) + 1),
                        [&](int64_t begin, int64_t end) {
                            for (int64_t i = begin; i < end; ++i) visit(i);
                        });
    }

    [[nodiscard]] Levels transposed() const {
        Levels made(rows());
        made.offsets.resize(columns + 1);
        made.entries.resize(entries.size());
        for (const Entry& entry : entries) ++made.offsets[entry.column];
        std::partial_sum(made.offsets.begin(), made.offsets.end(), made.offsets.begin());
        for (auto i = static_cast<int32_t>(rows()) - 1; i >= 0; --i) {
            for (const auto [j, level] : row(i)) made.entries[--made.offsets[j]] = {i, level};
        }
        return made;
    }

    int64_t columns;
    std::vector<int64_t> offsets{0};
    std::vector<Entry> entries;
};

}  // namespace culvert::solver
