// The jobs that make incomplete factors.
#pragma once

#include "sparse/jobs.hpp"

namespace culvert::solver {

inline constexpr const char* incomplete_jobs = "solver/preconditioners/incomplete_jobs.hpp";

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

// Approximate factors. Each entry has an equation in terms of the others, and a sweep solves each by itself from the
// values of the sweep before. An item is an entry.

template <class T>
struct EntryJob {
    static constexpr const char* header = incomplete_jobs;
    static constexpr int64_t grain = 2048;
    sparse::Rows<T> a;
    const sparse::Index* rows;  // Of each entry.

    /// The sum of left(i, k) right(k, j) for k from `first` up to `end`, within the pattern.
    [[nodiscard]] T inner(const T* left, const T* right, sparse::Index i, sparse::Index j, sparse::Index first,
                          sparse::Index end) const {
        // A dense row would make the whole quadratic, so the other row then stands for its column.
        const sparse::Index walked = (a.end(i) - a.begin(i)) / 16 > a.end(j) - a.begin(j) + 8 ? j : i;
        T sum{};
        for (sparse::Index e = a.begin(walked); e < a.end(walked) && a.indices[e] < end; ++e) {
            const sparse::Index k = a.indices[e];
            const sparse::Index other = k >= first ? a.find(k, j) : -1;
            const sparse::Index own = walked == i || other < 0 ? e : a.find(i, k);
            if (other >= 0 && own >= 0) sum += left[own] * right[other];
        }
        return sum;
    }
};

/// Divides each entry by the earlier of the pivots of its row and its column, which gives factors with a unit diagonal.
template <class T>
struct DivideByPivots : EntryJob<T> {
    const T* factors;
    const T* pivots;
    T* unit_factors;

    void operator()(int64_t e) const {
        unit_factors[e] = factors[e] / pivots[this->rows[e] < this->a.indices[e] ? this->rows[e] : this->a.indices[e]];
    }
};

template <class T>
struct SweepFactors : EntryJob<T> {
    const T* unit_factors;
    const T* factors;
    T* next;

    void operator()(int64_t e) const {
        const sparse::Index i = this->rows[e];
        const sparse::Index j = this->a.indices[e];
        next[e] = this->a.values[e] - this->inner(unit_factors, factors, i, j, 0, i < j ? i : j);
    }
};

/// For the inverses of the unit factors, which have the factors' own pattern.
template <class T>
struct SweepInverses : EntryJob<T> {
    const T* unit_factors;
    const T* inverses;  // Null for the first.
    bool is_lower_only;
    T* next;

    void operator()(int64_t e) const {
        const sparse::Index i = this->rows[e];
        const sparse::Index j = this->a.indices[e];
        T sum = unit_factors[e];
        if (inverses != nullptr && j < i) sum += this->inner(inverses, unit_factors, i, j, j + 1, i);
        if (inverses != nullptr && i < j && !is_lower_only) sum += this->inner(unit_factors, inverses, i, j, i + 1, j);
        next[e] = i == j ? convert<T>(1) : -sum;
    }
};

/// Finds a pivot that has less than a share of its diagonal entry, or is no number. An item is a row.
template <class T>
struct FindWeakPivot {
    static constexpr const char* header = incomplete_jobs;
    using Total = First;
    const T* pivots;
    const T* diagonal;
    bool must_be_positive;

    First operator()(int64_t i) const {
        const T share = pivots[i] / diagonal[i];
        return First::where(
            !is_finite(share) || real_part(share) < 0.2 || (must_be_positive && real_part(pivots[i]) <= 0), i);
    }
};

/// Copies a triangle, with each row divided by its pivot if there are any. An item is a row.
template <class T>
struct TakeTriangle {
    static constexpr const char* header = incomplete_jobs;
    sparse::NewRows<T> made;
    sparse::Rows<T> a;
    const T* pivots;
    bool is_lower;

    void operator()(int64_t i) const {
        const sparse::Index middle = a.find(i, i);
        made.write(i, [&](auto emit) {
            for (sparse::Index e = is_lower ? a.begin(i) : middle; e < (is_lower ? middle + 1 : a.end(i)); ++e)
                emit(a.indices[e], pivots != nullptr ? a.values[e] / pivots[i] : a.values[e]);
        });
    }
};

/// Finds how far the entries lie below and above the diagonal. An item is a row.
struct MeasureBand {
    static constexpr const char* header = incomplete_jobs;

    struct Total {
        int64_t below;
        int64_t above;

        friend Total operator+(Total a, Total b) {
            return {a.below > b.below ? a.below : b.below, a.above > b.above ? a.above : b.above};
        }
    };

    const sparse::Index* offsets;
    const sparse::Index* indices;

    Total operator()(int64_t i) const {
        return offsets[i] < offsets[i + 1] ? Total{i - indices[offsets[i]], indices[offsets[i + 1] - 1] - i} : Total{};
    }
};

}  // namespace culvert::solver
