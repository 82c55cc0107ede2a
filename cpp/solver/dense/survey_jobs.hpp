// The jobs that look at a dense matrix before it is factored.
#pragma once

#include "solver/scaling_jobs.hpp"

namespace culvert::solver {

inline constexpr const char* survey_jobs = "solver/dense/survey_jobs.hpp";

/// An item is a row. `diagonal` and `roots` are null for a matrix that is not square.
template <class T>
struct SurveyRows {
    static constexpr const char* header = survey_jobs;
    Grid<T> a;
    const double* maxima;
    double* factors;   // The power of two that brings each maximum to about 1.
    double* diagonal;  // The real parts.
    double* roots;     // The exponents that, on both sides, bring those to about 1.

    void operator()(int64_t i) const {
        factors[i] = times_power(1.0, exponent_for(maxima[i]));
        if (diagonal == nullptr) return;
        diagonal[i] = real_part(a(i, i));
        roots[i] = exponent_for(sqrt(fabs(diagonal[i])));
    }
};

/// Finds the first entry that differs from its mirror image's conjugate, in the scaling of `roots`. An item is an
/// entry.
template <class T>
struct FindUnmirrored {
    static constexpr const char* header = survey_jobs;
    using Total = First;
    Grid<T> a;
    int64_t n;
    const double* roots;
    double tolerance;
    First* found;

    First operator()(int64_t item) const {
        const int64_t i = item / n;
        const int64_t j = item - i * n;
        return First::where(j >= i && differs(i, j), item);
    }

    [[nodiscard]] bool differs(int64_t i, int64_t j) const {
        const int exponent = static_cast<int>(roots[i] + roots[j]);
        // An entry that overflows in this scaling is far too large for a definite matrix.
        if (a(i, j) == conjugate(a(j, i))) return !is_finite(times_power(a(i, j), exponent));
        const T gap = times_power(a(i, j), exponent) - conjugate(times_power(a(j, i), exponent));
        return !(magnitude(gap) <= tolerance);
    }

    void finish(First total) const { *found = total; }
};

}  // namespace culvert::solver
