// The passes over a sparse matrix's entries that come before and after its factorization.
#pragma once

#include "solver/elimination/layout.hpp"
#include "solver/residual_jobs.hpp"

namespace culvert::solver {

inline constexpr const char* entry_jobs = "solver/direct/entry_jobs.hpp";

/// All that the host learns of a factorization, with one wait. It starts as zeros. An entry is noted with its row above
/// its column's 32 bits.
struct Findings {
    Lowest not_finite;
    Lowest not_hermitian;
    Lowest not_symmetric;
    PivotReport pivots;
    ProbeSizes probes;
};

struct LargestSize {
    friend LargestSize operator+(LargestSize a, LargestSize b) { return a.size < b.size ? b : a; }

    double size = 0;
};

/// Mirrored entries are compared with the larger of their own size and their two diagonal entries, so that the units
/// of the unknowns do not matter.
template <class T>
struct SurveyEntries {
    static constexpr const char* header = entry_jobs;
    using Sum = LargestSize;
    sparse::Rows<T> a;
    double tolerance;
    double* maxima;
    double* diagonal;  // The real parts. It is null if the matrix is not square.
    double* roots;     // The exponents that, on both sides, bring those to about 1.
    Findings* findings;

    template <class Team>
    void add(const Team& team, Sum& sum, int64_t i, int64_t e, int64_t /*side*/) const {
        const int64_t j = a.indices[e];
        const Wide<T> value = wide(a.values[e]);
        sum = sum + Sum{size_of_parts(value)};
        if (!is_finite(value)) findings->not_finite.note(team, i << 32 | j);
        if (diagonal == nullptr || (j == i && !is_complex_v<T>)) return;
        const Wide<T> mirror = wide(a.at(j, i));
        const auto compare = [&](Lowest& lowest, double gap) {
            if (gap <= tolerance * size_of_parts(value) || lowest.is_before(team, i << 32 | j)) return;
            const double scale = sqrt(size_of_parts(a.at(i, i))) * sqrt(size_of_parts(a.at(j, j)));
            if (!(gap <= tolerance * scale)) lowest.note(team, i << 32 | j);
        };
        compare(findings->not_hermitian, size_of_parts(value - conjugate(mirror)));
        compare(findings->not_symmetric, size_of_parts(value - mirror));
    }

    void finish(Sum sum, int64_t i, int64_t /*side*/) const {
        maxima[i] = sum.size;
        if (diagonal == nullptr) return;
        diagonal[i] = real_part(a.at(i, i));
        roots[i] = exponent_for(sqrt(fabs(diagonal[i])));
    }
};

/// Finds the exponents that bring each row's largest entry to about 1, given those of the columns. For a symmetric
/// matrix it goes half of the way from the row's own, which is one sweep of Ruiz's method.
template <class T>
struct BalanceRows {
    static constexpr const char* header = entry_jobs;
    using Sum = LargestSize;
    sparse::Rows<T> a;
    const double* columns;
    double* rows;
    bool is_symmetric;

    template <class Team>
    void add(const Team& /*team*/, Sum& sum, int64_t i, int64_t e, int64_t /*side*/) const {
        const double exponent = columns[a.indices[e]] + (is_symmetric ? columns[i] : 0);
        sum = sum + Sum{times_power(size_of_parts(a.values[e]), static_cast<int>(exponent))};
    }

    void finish(Sum sum, int64_t i, int64_t /*side*/) const {
        rows[i] = is_symmetric ? columns[i] + exponent_for(sqrt(sum.size)) : exponent_for(sum.size);
    }
};

/// Finds each column's largest entry, given the exponents of the rows. The maxima start as zeros.
template <class T>
struct RaiseColumns {
    static constexpr const char* header = entry_jobs;
    using Sum = LargestSize;
    sparse::Rows<T> a;
    const double* rows;
    uint64_t* maxima;  // The bits of positive doubles, which have the same order.

    template <class Team>
    void add(const Team& /*team*/, Sum& /*sum*/, int64_t i, int64_t e, int64_t /*side*/) const {
        const double size = times_power(size_of_parts(a.values[e]), static_cast<int>(rows[i]));
        Team::raise(maxima + a.indices[e], same_bits<uint64_t>(size));
    }

    void finish(Sum /*sum*/, int64_t /*row*/, int64_t /*side*/) const {}
};

/// Replaces sizes by the exponents that bring them to about 1.
struct BalanceSizes {
    static constexpr const char* header = entry_jobs;
    double* lines;

    void operator()(int64_t i) const { lines[i] = exponent_for(lines[i]); }
};

template <class T>
struct ScaleEntries {
    static constexpr const char* header = entry_jobs;
    using Sum = LargestSize;
    sparse::Rows<T> a;
    const double* rows;
    const double* columns;
    T* scaled;

    template <class Team>
    void add(const Team& /*team*/, Sum& /*sum*/, int64_t i, int64_t e, int64_t /*side*/) const {
        scaled[e] = times_power(a.values[e], static_cast<int>(rows[i] + columns[a.indices[e]]));
    }

    void finish(Sum /*sum*/, int64_t /*row*/, int64_t /*side*/) const {}
};

/// An item is an element of the solutions.
template <class T>
struct MeasureSparseProbes {
    static constexpr const char* header = entry_jobs;
    using Total = Complex<double>;
    const T* y;
    const T* r;
    const Real<T>* terms;  // Of each residual.
    ProbeSizes* sizes;

    Total operator()(int64_t i) const { return {larger(square(y[i]), square(terms[i])), square(r[i])}; }
    void finish(Total total) const { *sizes = {sqrt(total.re), sqrt(total.im)}; }
};

}  // namespace culvert::solver
