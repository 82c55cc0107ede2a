// The jobs that make preconditioners.
#pragma once

#include "sparse/rows.hpp"

namespace culvert::solver {

inline constexpr const char* incomplete_jobs = "solver/iterative/incomplete_jobs.hpp";

/// LU with no fill, in place, for rows that do not depend on each other. Every row has a diagonal entry. For a
/// Hermitian matrix this is IC(0), with U = D Lᴴ.
template <class T>
struct EliminateRows {
    static constexpr const char* header = incomplete_jobs;
    sparse::Rows<T> a;
    const sparse::Index* rows;
    bool hermitian;

    void operator()(int64_t item) const {
        const sparse::Index i = rows[item];
        for (sparse::Index e = a.begin(i); a.indices[e] < i; ++e) {
            const sparse::Index k = a.indices[e];
            const sparse::Index pivot = a.find(k, k);
            const T multiplier = a.values[e] = a.values[e] / a.values[pivot];
            const auto subtract = [&](sparse::Index own, sparse::Index other) {
                // An explicit zero with no mirror image must stay zero, or the factors would lose their symmetry.
                if (own < 0 || other < 0 || (hermitian && a.find(a.indices[own], i) < 0)) return;
                a.values[own] -= multiplier * a.values[other];
            };
            // Walking the shorter row keeps one dense row from making the whole quadratic.
            if (a.end(i) - e < a.end(k) - pivot) {
                for (sparse::Index own = e + 1; own < a.end(i); ++own) subtract(own, a.find(k, a.indices[own]));
            } else {
                for (sparse::Index other = pivot + 1; other < a.end(k); ++other)
                    subtract(a.find(i, a.indices[other]), other);
            }
        }
    }
};

/// Finds a row whose factors are not finite, or whose pivot is lost in the rounding of the diagonal that it came from.
template <class T>
struct FindBreakdown {
    static constexpr const char* header = incomplete_jobs;
    using Total = First;
    sparse::Rows<T> factors;
    const T* diagonal;
    bool hermitian;

    First operator()(int64_t i) const {
        const T pivot = factors.at(i, i);
        bool sound = (hermitian ? real_part(pivot) : magnitude(pivot)) > 4 * epsilon_v<T> * magnitude(diagonal[i]);
        for (sparse::Index e = factors.begin(i); e < factors.end(i); ++e) sound = sound && is_finite(factors.values[e]);
        return First::where(!sound, i);
    }
};

/// Inverts a vector in place, and finds an element that has no finite inverse.
template <class T>
struct Invert {
    static constexpr const char* header = incomplete_jobs;
    using Total = First;
    T* x;

    First operator()(int64_t i) const {
        x[i] = convert<T>(1) / x[i];
        return First::where(!is_finite(x[i]), i);
    }
};

}  // namespace culvert::solver
