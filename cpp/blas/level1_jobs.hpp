// The vector routines that are Culvert's own. They take any layout in one pass, and agree on every back end about NaN,
// where the vendors' do not.
#pragma once

#include "blas/sum_jobs.hpp"
#include "compute/reduction.hpp"

namespace culvert::blas {

inline constexpr const char* level1_jobs = "blas/level1_jobs.hpp";

/// The size of an element as BLAS measures it.
template <class T>
double blas_size(T x) {
    return fabs(static_cast<double>(real_part(x))) + fabs(static_cast<double>(imaginary_part(x)));
}

template <class T>
struct Swap {
    static constexpr const char* header = level1_jobs;
    Strided<T> x;
    Strided<T> y;

    void operator()(int64_t i) const {
        const T first = x[i];
        x.set(i, y[i]);
        y.set(i, first);
    }
};

template <class T>
struct Rotate {
    static constexpr const char* header = level1_jobs;
    Number<Real<T>> c;
    Number<T> s;
    Strided<T> x;
    Strided<T> y;

    void operator()(int64_t i) const {
        const T first = x[i];
        const T second = y[i];
        // NVRTC 12.4 never finishes if these are read inside the products.
        const Real<T> cosine = *c;
        const T sine = *s;
        x.set(i, first * cosine + sine * second);
        y.set(i, second * cosine - conjugate(sine) * first);
    }
};

template <class T>
struct SumOfSizes {
    static constexpr const char* header = level1_jobs;
    using Total = Sum<Real<T>>;
    Strided<T> x;
    Real<T>* result;

    Total operator()(int64_t i) const { return {blas_size(x[i])}; }
    void finish(Total sum) const { *result = static_cast<Real<T>>(sum.value()); }
};

/// The length of a 16-bit vector. The squares of bfloat16 would overflow float32.
template <class Half>
struct HalfLength {
    static constexpr const char* header = level1_jobs;
    using Total = double;
    Strided<Half> x;
    float* result;

    double operator()(int64_t i) const { return square(widen(x[i])); }
    void finish(double sum) const { *result = static_cast<float>(sqrt(sum)); }
};

/// A Total that finds the first of the highest scores, or the first NaN.
struct Winner {
    double score = 0;
    int64_t index = -1;

    friend Winner operator+(Winner a, Winner b) {
        if (a.index < 0 || b.index < 0) return a.index < 0 ? b : a;
        const auto [score, index] = Reduction<Reducer::argmax, double>::combine({a.score, a.index}, {b.score, b.index});
        return {score, index};
    }
};

template <class T>
struct FindExtreme {
    static constexpr const char* header = level1_jobs;
    using Total = Winner;
    Strided<T> x;
    double sign;  // 1 for the largest, -1 for the smallest.
    int64_t* result;

    Winner operator()(int64_t i) const { return {sign * blas_size(x[i]), i}; }
    void finish(Winner winner) const { *result = winner.index; }
};

template <class T>
struct FindZero {
    static constexpr const char* header = level1_jobs;
    using Total = First;
    Strided<T> x;

    First operator()(int64_t i) const { return First::where(x[i] == T{}, i); }
};

}  // namespace culvert::blas
