// The sparse library's jobs. Unless one says otherwise, an item is a row.
#pragma once

#include "blas/sum_jobs.hpp"
#include "expression/scalar_functions.hpp"
#include "sparse/rows.hpp"

namespace culvert::sparse {

inline constexpr const char* jobs = "sparse/jobs.hpp";

template <class T>
struct TakeDiagonal {
    static constexpr const char* header = jobs;
    Rows<T> a;
    Strided<T> diagonal;

    void operator()(int64_t i) const { diagonal.set(i, a.at(i, i)); }
};

/// An item is an entry.
struct FindRows {
    static constexpr const char* header = jobs;
    const Index* offsets;
    Index rows;
    Strided<Index> row_indices;

    void operator()(int64_t e) const { row_indices.set(e, search(offsets, 0, rows, e + 1) - 1); }
};

/// An item is an entry, which adds up the given values that fall on it, in their order.
template <class T>
struct GatherValues {
    static constexpr const char* header = jobs;
    const Index* starts;  // Null if each entry has one.
    const Index* sources;
    Strided<T> given;
    T* values;

    void operator()(int64_t e) const {
        const int64_t first = starts != nullptr ? starts[e] : e;
        const int64_t end = starts != nullptr ? starts[e + 1] : e + 1;
        if (end - first == 1) return void(values[e] = given[sources[first]]);
        blas::Sum<T> sum;
        for (int64_t k = first; k < end; ++k) sum.add(given[sources[k]]);
        values[e] = convert<T>(sum.value());
    }
};

/// Where a job that makes a matrix puts a row. It runs twice: first to count, with no indices yet, and then to fill.
template <class T>
struct NewRows {
    Index* offsets;
    Index* indices;
    T* values;

    /// walk(emit) calls emit(column, value) for each entry in order.
    template <class Walk>
    void write(int64_t i, Walk walk) const {
        const bool counting = indices == nullptr;
        Index e = counting ? 0 : offsets[i];
        // Memory that the host shares may change between the two runs.
        const Index end = counting ? 0 : offsets[i + 1];
        walk([&](Index column, T value) {
            if (e < end) {
                indices[e] = column;
                values[e] = value;
            }
            ++e;
        });
        if (counting) offsets[i + 1] = e;
    }
};

template <class T>
struct AddRows {
    static constexpr const char* header = jobs;
    static constexpr int64_t grain = 1024;
    NewRows<T> made;
    Number<T> alpha;
    Rows<T> a;
    Number<T> beta;
    Rows<T> b;

    void operator()(int64_t i) const {
        // The values are left out of the count.
        made.indices == nullptr ? merge<false>(i) : merge<true>(i);
    }

    // While both rows last, nothing branches on their indices.
    template <bool Fills>
    void merge(int64_t i) const {
        const auto term = [](T weight, const T* value) { return Fills ? scalar::weigh(weight, *value) : T{}; };
        const T first = *alpha;
        const T second = *beta;
        made.write(i, [&](auto emit) {
            Index e = a.begin(i);
            Index f = b.begin(i);
            const Index a_end = a.end(i);
            const Index b_end = b.end(i);
            while (e < a_end && f < b_end) {
                const Index left = a.indices[e];
                const Index right = b.indices[f];
                const T* earlier = left <= right ? a.values + e : b.values + f;
                T sum = T{} + term(*(left <= right ? &first : &second), earlier);
                if (Fills && left == right) sum += term(second, b.values + f);
                emit(left < right ? left : right, sum);
                e += static_cast<Index>(left <= right);
                f += static_cast<Index>(right <= left);
            }
            for (; e < a_end; ++e) emit(a.indices[e], T{} + term(first, a.values + e));
            for (; f < b_end; ++f) emit(b.indices[f], T{} + term(second, b.values + f));
        });
    }
};

template <class T>
struct DropZeros {
    static constexpr const char* header = jobs;
    NewRows<T> made;
    Strided<T> first_row;
    int64_t row_step;
    Index columns;

    void operator()(int64_t i) const {
        Strided<T> row = first_row;
        row.data += i * row_step;
        made.write(i, [&](auto emit) {
            for (Index j = 0; j < columns; ++j) {
                if (!(row[j] == T{})) emit(j, row[j]);
            }
        });
    }
};

/// The multiplications in a product of two matrices. An item is an entry of the first.
struct CountProducts {
    static constexpr const char* header = jobs;
    using Total = int64_t;
    const Index* left_indices;
    const Index* right_offsets;

    int64_t operator()(int64_t e) const { return right_offsets[left_indices[e] + 1] - right_offsets[left_indices[e]]; }
};

/// Finds an entry that differs from the conjugate of its mirror image, and gives its row and column in 32 bits each.
/// Two to some number of items share a row.
template <class T>
struct FindAsymmetry {
    static constexpr const char* header = jobs;
    using Total = First;
    Rows<T> a;
    double tolerance;  // Relative to the two diagonal entries, so that scaling rows and columns alike changes nothing.
    int lane_bits;

    First operator()(int64_t item) const {
        const int64_t i = item >> lane_bits;
        for (int64_t e = a.begin(i) + item - (i << lane_bits); e < a.end(i); e += 1 << lane_bits) {
            const Index j = a.indices[e];
            const T gap = a.values[e] - conjugate(a.at(j, i));
            if (gap == T{}) continue;
            const double scale = sqrt(magnitude(wide(a.at(i, i)))) * sqrt(magnitude(wide(a.at(j, j))));
            if (!(magnitude(gap) <= tolerance * scale)) return {i << 32 | j};
        }
        return {};
    }
};

}  // namespace culvert::sparse
