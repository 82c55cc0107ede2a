// The jobs that scale one level's matrix, and weigh the links between its nodes. T has double precision.
#pragma once

#include "solver/operators/row_pass.hpp"
#include "solver/scaling_jobs.hpp"

namespace culvert::solver::multigrid {

using sparse::Index;

inline constexpr const char* level_jobs = "solver/multigrid/level_jobs.hpp";

template <class T>
struct InSingle {
    using type = float;
};
template <class R>
struct InSingle<Complex<R>> {
    using type = Complex<float>;
};

/// The type that a cycle's matrices are stored in.
template <class T>
using Single = typename InSingle<T>::type;

/// Finds each row's diagonal entry, and the unit in which its unknown is of size 1 in a smooth vector. Both are zero
/// for an unknown whose energy is lost in rounding, as that of a null vector is. An item is a row.
template <class T>
struct FindUnits {
    static constexpr const char* header = level_jobs;
    sparse::Rows<T> a;
    const T* mode;       // Null unless there is just one, with no zero.
    const double* blur;  // The rounding in each diagonal entry.
    T* diagonal;
    double* units;

    void operator()(int64_t i) const {
        const T entry = a.at(i, i);
        const bool is_lost = magnitude(entry) <= (real_part(entry) < 0 ? 1024 : 1) * blur[i];
        diagonal[i] = is_lost ? T{} : entry;
        units[i] = is_lost ? 0 : mode != nullptr ? magnitude(mode[i]) : 1 / sqrt(magnitude(entry));
    }
};

/// A pass that finds the factors for the rows and the columns which make the diagonal positive, and make each row's
/// magnitudes add up to 1 in those units. No eigenvalue is then larger than 1, so Jacobi's smoother needs no estimate.
template <class T>
struct FindFactors {
    static constexpr const char* header = level_jobs;
    using Sum = double;
    sparse::Rows<T> a;
    const T* diagonal;
    const double* units;
    T* left;
    double* right;

    [[nodiscard]] double term(int64_t /*row*/, int64_t e, int64_t /*side*/) const {
        return magnitude(a.values[e]) * units[a.indices[e]];
    }

    void finish(double sum, int64_t i, int64_t /*side*/) const {
        right[i] = units[i] > 0 ? sqrt(units[i] / sum) : 0;
        left[i] = units[i] > 0 ? conjugate(diagonal[i]) * (right[i] / magnitude(diagonal[i])) : T{};
    }
};

/// A pass that writes a matrix with its rows and columns scaled, in double precision or in single or in both.
template <class T>
struct ScaleLevel {
    static constexpr const char* header = level_jobs;
    static constexpr bool writes_entries = true;
    using Sum = Largest<double>;
    sparse::Rows<T> a;
    const T* left;        // Or null.
    const double* right;  // Or null.
    T* scaled;            // These three may be null.
    Single<T>* stored;
    double* sizes;  // Of each row's largest entry in the columns that count.
    const uint8_t* counts;

    [[nodiscard]] Sum term(int64_t i, int64_t e, int64_t /*side*/) const {
        const T factor = (left != nullptr ? left[i] : convert<T>(1)) * (right != nullptr ? right[a.indices[e]] : 1);
        const T value = a.values[e] * factor;
        if (scaled != nullptr) scaled[e] = value;
        if (stored != nullptr) stored[e] = convert<Single<T>>(value);
        return {sizes != nullptr && counts[a.indices[e]] != 0 ? size_of_parts(value) : 0};
    }

    void finish(Sum sum, int64_t i, int64_t /*side*/) const {
        if (sizes != nullptr) sizes[i] = sum.value;
    }
};

/// Brings the modes and the rounding into the scaled unknowns. An unknown whose diagonal outweighs the rest of its row
/// is left to the smoother, and loses its modes. An item is a node.
template <class T>
struct ScaleModes {
    static constexpr const char* header = level_jobs;
    const T* diagonal;
    const double* right;
    const T* given;
    int64_t block;
    int64_t count;
    double least_blur;
    T* modes;
    double* blur;
    uint8_t* is_coarsened;  // For each unknown.
    uint8_t* takes_part;    // For each node.

    void operator()(int64_t node) const {
        takes_part[node] = 0;
        for (int64_t i = node * block; i < (node + 1) * block; ++i) {
            const double factor = right[i];
            is_coarsened[i] = factor > 0 && magnitude(diagonal[i]) * factor * factor < 0.85 ? 1 : 0;
            takes_part[node] |= is_coarsened[i];
            blur[i] = larger(blur[i] * factor * factor, least_blur);
            for (int64_t k = i * count; k < (i + 1) * count; ++k) modes[k] = factor > 0 ? given[k] / factor : T{};
        }
    }
};

/// Finds the largest of the rows' sizes, and counts the rows whose factors have turned their signs. An item is a row.
template <class T>
struct SurveyLevel {
    static constexpr const char* header = level_jobs;

    struct Total {
        double size;
        int64_t turned;

        friend Total operator+(Total a, Total b) { return {larger(a.size, b.size), a.turned + b.turned}; }
    };

    const double* sizes;  // Or null.
    const T* left;

    Total operator()(int64_t i) const { return {sizes != nullptr ? sizes[i] : 0, real_part(left[i]) < 0}; }
};

/// Finds a row that has entries but none on the diagonal. An item is a row.
template <class T>
struct FindHollowRow {
    static constexpr const char* header = level_jobs;
    using Total = First;
    sparse::Rows<T> a;
    const double* right;

    First operator()(int64_t i) const {
        for (Index e = a.begin(i); right[i] == 0 && e < a.end(i); ++e) {
            if (!(a.values[e] == T{})) return {i};
        }
        return {};
    }
};

/// How much an entry pulls its two unknowns towards the mode. One that pushes them apart is no link.
template <class T>
double pull_of(T value, const T* mode, int64_t i, int64_t j) {
    return i == j ? 0 : larger(-real_part(value * (conjugate(mode[i]) * mode[j])), 0.0);
}

/// A pass that writes those, for the Hermitian part of the matrix.
template <class T>
struct WeighLinks : Entrywise {
    static constexpr const char* header = level_jobs;
    sparse::Rows<T> a;
    const T* mode;
    bool is_hermitian;
    double* weights;

    [[nodiscard]] Sum term(int64_t i, int64_t e, int64_t /*side*/) const {
        const Index j = a.indices[e];
        weights[e] = pull_of(is_hermitian ? a.values[e] : a.values[e] + conjugate(a.at(j, i)), mode, i, j);
        return {};
    }
};

/// A pass that writes the squares of the entries that join two nodes, and zero for those within one.
template <class T>
struct SquareLinks : Entrywise {
    static constexpr const char* header = level_jobs;
    sparse::Rows<T> a;
    Index block;
    double* squares;

    [[nodiscard]] Sum term(int64_t i, int64_t e, int64_t /*side*/) const {
        squares[e] = a.indices[e] / block == static_cast<Index>(i) / block ? 0 : square(a.values[e]);
        return {};
    }
};

/// Lists each unknown's node, as a sparse matrix. An item is a row, or one past them.
struct ListNodes {
    static constexpr const char* header = level_jobs;
    int64_t rows;
    int64_t block;
    Index* offsets;
    Index* indices;
    double* values;

    void operator()(int64_t i) const {
        offsets[i] = static_cast<Index>(i);
        if (i == rows) return;
        indices[i] = static_cast<Index>(i / block);
        values[i] = 1;
    }
};

}  // namespace culvert::solver::multigrid
