#pragma once

#include "solver/operators/product_jobs.hpp"

namespace culvert::solver::spectrum {

/// A pass that takes one step of Chebyshev's recurrence: other = weight (A - centre) x - other, plus a multiple of each
/// column of a source if there is one.
template <class T>
struct ChebyshevStep : ProductTerms<T> {
    static constexpr const char* header = "solver/spectrum/filter_jobs.hpp";
    double weight;
    double centre;
    const T* source;
    const double* multiples;
    T* other;

    void finish(T sum, int64_t row, int64_t side) const {
        const int64_t i = row * this->sides + side;
        const T value = (sum - this->x[i] * centre) * weight - other[i];
        other[i] = source != nullptr ? value + source[i] * multiples[side] : value;
    }
};

}  // namespace culvert::solver::spectrum
