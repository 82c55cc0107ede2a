// The jobs that judge factors and solutions. Their matrices are packed and column-major.
#pragma once

#include "solver/residual_jobs.hpp"

namespace culvert::solver {

inline constexpr const char* check_jobs = "solver/factoring/check_jobs.hpp";

/// An item is an element of the larger of the matrix and the solutions.
template <class T>
struct MeasureProbes {
    static constexpr const char* header = check_jobs;

    struct Total {
        friend Total operator+(Total x, Total y) { return {x.a + y.a, x.y + y.y, x.r + y.r}; }

        double a = 0;
        double y = 0;
        double r = 0;
    };

    const T* a;
    int64_t entries;
    const T* y;
    const T* r;  // It may be null.
    int64_t unknowns;
    ProbeSizes* sizes;

    Total operator()(int64_t i) const {
        return {i < entries ? square(a[i]) : 0, i < unknowns ? square(y[i]) : 0,
                i < unknowns && r != nullptr ? square(r[i]) : 0};
    }

    void finish(Total total) const { *sizes = {sqrt(total.a) * sqrt(total.y), sqrt(total.r)}; }
};

/// The largest of several sizes, over some rows of one right-hand side. A NaN wins.
struct SideSizes {
    friend SideSizes operator|(const SideSizes& a, const SideSizes& b) {
        return {larger(a.unmet, b.unmet), larger(a.roundings, b.roundings), larger(a.terms, b.terms),
                larger(a.unknown, b.unknown)};
    }

    double unmet = 0;      // Of the residuals that miss the goal for their own row's terms.
    double roundings = 0;  // A residual, over the type's epsilon.
    double terms = 0;
    double unknown = 0;  // Without the scaling, and rounded to the type.
};

/// An item is a piece of one right-hand side.
template <class T>
struct MeasureSides {
    static constexpr const char* header = check_jobs;
    static constexpr int threads = 32;

    const T* r;
    Grid<Real<T>> terms;
    int64_t rows;
    const T* y;
    int64_t unknowns;
    const double* exponents;  // Of each unknown, and less that of each side.
    const double* shifts;
    double tiny;
    double epsilon;
    double goal;  // In roundings.
    int64_t piece;
    int64_t pieces;
    SideSizes* sizes;

    template <class Team>
    void operator()(const Team& team, int64_t item) const {
        const int64_t side = item / pieces;
        const int64_t first = item % pieces * piece;
        const int shift = Rescale<T>::whole(shifts[side]);
        SideSizes found;
        for (int64_t i = first + team.member; i < first + piece; i += team.members) {
            SideSizes own;
            if (i < rows) {
                const double residual = magnitude(r[i + side * rows]);
                own.roundings = residual / epsilon;
                own.terms = terms(i, side);
                own.unmet = own.roundings <= (own.terms + tiny) * goal ? 0 : residual;
            }
            if (i < unknowns)
                own.unknown =
                    size_of_parts(times_power(y[i + side * unknowns], Rescale<T>::whole(exponents[i]) - shift));
            found = found | own;
        }
        found = team.lane_combined(found, [](const SideSizes& a, const SideSizes& b) { return a | b; });
        if (team.member == 0) sizes[item] = found;
    }
};

}  // namespace culvert::solver
