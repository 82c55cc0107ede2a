// The jobs of a sparse matrix's products with dense arrays.
#pragma once

#include "blas/sum_jobs.hpp"
#include "expression/scalar_functions.hpp"
#include "sparse/rows.hpp"

namespace culvert::sparse {

inline constexpr const char* product_jobs = "sparse/product_jobs.hpp";

/// A matrix, or a vector as one of a single column.
template <class T>
struct Dense {
    T* data;
    int64_t rows;
    int64_t columns;
    int64_t down;
    int64_t across;

    [[nodiscard]] T& at(int64_t i, int64_t j) const { return data[i * down + j * across]; }

    /// Calls visit(i, j) for an element, counted in the order of memory.
    template <class F>
    void place(int64_t element, F visit) const {
        if (columns == 1) return visit(element, 0);
        down < across ? visit(element % rows, element / rows) : visit(element / columns, element % columns);
    }
};

/// y = alpha a x + beta y. An item is a short row.
template <class T>
struct RowProducts {
    static constexpr const char* header = product_jobs;
    Rows<T> a;
    T alpha;
    T beta;
    const T* x;
    T* y;

    void operator()(int64_t i) const {
        const T product = alpha * a.times(i, x);
        y[i] = beta == T{} ? product : product + beta * y[i];
    }
};

/// Rows in pieces. A piece starts with each row, and at each entry whose number is a multiple of 2 to a power. So their
/// count is known without a look at the pattern.
struct Pieces {
    static constexpr const char* header = product_jobs;
    const Index* offsets;
    Index rows;
    int power;

    [[nodiscard]] int64_t first_of(int64_t row) const { return row + (offsets[row] >> power); }
};

/// Writes the offsets of the pieces. An item is a row's own offset, or after those a cut.
struct CutRows : Pieces {
    Index* cut;

    void operator()(int64_t item) const {
        if (item <= rows) return void(cut[first_of(item)] = offsets[item]);
        const int64_t cuts = item - rows;
        const int64_t entry = cuts << power;
        cut[search(offsets, 0, rows, entry) - 1 + cuts] = static_cast<Index>(entry);
    }
};

/// y = alpha S + beta y, where S adds the products of each row's pieces. An item is an element of y.
template <class T>
struct JoinPieces : Pieces {
    Dense<T> products;
    T alpha;
    T beta;
    Dense<T> y;

    void operator()(int64_t element) const {
        y.place(element, [&](int64_t i, int64_t j) {
            const T sum =
                blas::sum_of<T>(first_of(i), first_of(i + 1), [&](int64_t piece) { return products.at(piece, j); });
            y.at(i, j) = blas::blend(alpha, sum, beta, y.at(i, j));
        });
    }
};

/// Adds aᵀ x, or aᴴ x, to row-major sums, on a GPU. An item is a column of x with a run of entries.
template <class T>
struct Scatter {
    static constexpr const char* header = product_jobs;
    static constexpr Index run = 4;
    Rows<T> a;
    bool conjugated;
    Dense<T> x;
    blas::Sum<T>* sums;

    void operator()([[maybe_unused]] int64_t item) const {
#ifdef __CUDACC_RTC__
        const auto rows = static_cast<Index>(x.rows);
        const int64_t j = x.columns > 1 ? item % x.columns : 0;
        const int64_t first = (x.columns > 1 ? item / x.columns : item) * run;
        const int64_t end = first + run < a.begin(rows) ? first + run : a.begin(rows);
        Index i = search(a.offsets, 0, rows, first + 1) - 1;
        for (int64_t e = first; e < end; ++e) {
            if (e >= a.end(i)) i = e < a.end(i + 1) ? i + 1 : search(a.offsets, i, rows, e + 1) - 1;
            const T weight = conjugated ? conjugate(a.values[e]) : a.values[e];
            sums[a.indices[e] * x.columns + j].add_atomically(weight * x.at(i, j));
        }
#endif
    }
};

/// y = alpha sums + beta y, for row-major sums. An item is an element of y.
template <class T>
struct StoreSums {
    static constexpr const char* header = product_jobs;
    const blas::Sum<T>* sums;
    T alpha;
    T beta;
    Dense<T> y;

    void operator()(int64_t element) const {
        y.place(element, [&](int64_t i, int64_t j) {
            y.at(i, j) = blas::blend(alpha, convert<T>(sums[i * y.columns + j].value()), beta, y.at(i, j));
        });
    }
};

}  // namespace culvert::sparse
