// The jobs that weigh a sparse matrix's rows. An item is a row.
#pragma once

#include "solver/residual_jobs.hpp"

namespace culvert::solver {

inline constexpr const char* weighting_jobs = "solver/iterative/weighting_jobs.hpp";

template <class T>
double row_size(const sparse::Rows<T>& a, int64_t i) {
    double largest = 0;
    for (sparse::Index e = a.begin(i); e < a.end(i); ++e) largest = larger(largest, size_of_parts(a.values[e]));
    return largest;
}

/// Writes the power of two that brings each row to about 1, and the inverse of the diagonal. It counts the rows where
/// that is a poor pivot, by a test that no scaling of rows or columns changes.
template <class T>
struct MeasureRows {
    static constexpr const char* header = weighting_jobs;
    using Total = double;
    sparse::Rows<T> a;
    Real<T>* units;
    T* inverse_diagonal;

    double operator()(int64_t i) const {
        const double size = row_size(a, i);
        units[i] = times_power(Real<T>{1}, size > 0 ? -ilogb(size) : 0);
        const T pivot = a.at(i, i);
        inverse_diagonal[i] = convert<T>(1) / pivot;
        bool is_sound = is_finite(inverse_diagonal[i]);
        for (sparse::Index e = a.begin(i); e < a.end(i) && is_sound; ++e) {
            const sparse::Index j = a.indices[e];
            is_sound = magnitude(wide(a.values[e]) / wide(pivot) * (wide(a.at(j, i)) / wide(a.at(j, j)))) <= 2;
        }
        return is_sound ? 0 : 1;
    }
};

template <class T>
struct WeighRows {
    static constexpr const char* header = weighting_jobs;
    sparse::Rows<T> a;
    const Real<T>* weights;
    T* values;

    void operator()(int64_t i) const {
        for (sparse::Index e = a.begin(i); e < a.end(i); ++e) values[e] = a.values[e] * weights[i];
    }
};

}  // namespace culvert::solver
