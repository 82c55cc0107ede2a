#pragma once

#include "sparse/jobs.hpp"

namespace culvert::sparse {

inline constexpr const char* building_jobs = "sparse/building/jobs.hpp";

/// Adds the lengths of a block's rows to some counts. An item is a row.
struct CountBlock {
    static constexpr const char* header = building_jobs;
    const Index* offsets;
    Index* counts;

    void operator()(int64_t i) const { counts[i] += offsets[i + 1] - offsets[i]; }
};

/// An item is an entry of a block.
template <class T>
struct PlaceBlock {
    static constexpr const char* header = building_jobs;
    Rows<T> block;
    const Index* rows;    // Of each entry.
    const Index* starts;  // Where each of its rows goes.
    Index first_column;
    NewRows<T> made;

    void operator()(int64_t e) const {
        const int64_t place = starts[rows[e]] + (e - block.begin(rows[e]));
        made.indices[place] = first_column + block.indices[e];
        made.values[place] = block.values[e];
    }
};

template <class T>
struct Diagonal {
    Strided<T> values;
    int64_t offset;
};

/// An item is a row. The offsets rise.
template <class T>
struct FillDiagonals {
    static constexpr const char* header = building_jobs;
    NewRows<T> made;
    const Diagonal<T>* diagonals;
    int64_t count;
    int64_t columns;

    void operator()(int64_t i) const {
        made.write(i, [&](auto emit) {
            for (int64_t d = 0; d < count; ++d) {
                const int64_t j = i + diagonals[d].offset;
                if (j >= 0 && j < columns) emit(static_cast<Index>(j), diagonals[d].values[i < j ? i : j]);
            }
        });
    }
};

/// Gives each row of a Kronecker product its length. An item is such a row.
struct CountKron {
    static constexpr const char* header = building_jobs;
    const Index* a_offsets;
    const Index* b_offsets;
    int64_t b_rows;
    Index* counts;

    void operator()(int64_t row) const {
        const int64_t i = row / b_rows;
        const int64_t k = row - i * b_rows;
        counts[row] = (a_offsets[i + 1] - a_offsets[i]) * (b_offsets[k + 1] - b_offsets[k]);
    }
};

/// An item is a pair of entries.
template <class T>
struct FillKron {
    static constexpr const char* header = building_jobs;
    Rows<T> a;
    Rows<T> b;
    const Index* a_rows;  // Of each entry.
    const Index* b_rows;
    Index b_height;
    Index b_width;
    Index b_entries;
    NewRows<T> made;

    void operator()(int64_t pair) const {
        const Index e = static_cast<Index>(pair) / b_entries;
        const Index f = static_cast<Index>(pair) - e * b_entries;
        const Index i = a_rows[e];
        const Index k = b_rows[f];
        const Index place =
            made.offsets[i * b_height + k] + (e - a.begin(i)) * (b.end(k) - b.begin(k)) + (f - b.begin(k));
        made.indices[place] = a.indices[e] * b_width + b.indices[f];
        made.values[place] = a.values[e] * b.values[f];
    }
};

/// An item is a row of the result.
template <class T>
struct SliceRows {
    static constexpr const char* header = building_jobs;
    NewRows<T> made;
    Rows<T> a;  // From the first row on.
    Index first_column;
    Index end_column;

    void operator()(int64_t i) const {
        const Index first = search(a.indices, a.begin(i), a.end(i), first_column);
        const Index end = search(a.indices, first, a.end(i), end_column);
        made.write(i, [&](auto emit) {
            for (Index e = first; e < end; ++e) emit(a.indices[e] - first_column, a.values[e]);
        });
    }
};

/// Makes a matrix with a 1 in each row, at an index, and finds the first that is out of range. An item is a row.
template <class T>
struct FillSelection {
    static constexpr const char* header = building_jobs;
    using Total = First;
    const int64_t* indices;
    int64_t extent;
    NewRows<T> made;

    First operator()(int64_t i) const {
        const int64_t index = indices[i];
        made.offsets[i + 1] = static_cast<Index>(i + 1);
        made.indices[i] = static_cast<Index>(index < 0 ? index + extent : index);
        made.values[i] = convert<T>(1);
        return First::where(index < -extent || index >= extent, i);
    }
};

/// An item is an entry. Either list of factors may be null.
template <class T>
struct ScaleLines {
    static constexpr const char* header = building_jobs;
    Rows<T> a;
    const Index* rows;  // Of each entry.
    const T* row_factors;
    const T* column_factors;
    T* scaled;

    void operator()(int64_t e) const {
        const T value = row_factors != nullptr ? row_factors[rows[e]] * a.values[e] : a.values[e];
        scaled[e] = column_factors != nullptr ? value * column_factors[a.indices[e]] : value;
    }
};

}  // namespace culvert::sparse
