#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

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

    int64_t columns;
    std::vector<int64_t> offsets{0};
    std::vector<Entry> entries;
};

}  // namespace culvert::solver
