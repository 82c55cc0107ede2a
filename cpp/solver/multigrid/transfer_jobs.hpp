// The jobs that make the matrix which brings a coarse vector to the finer level. T has double precision.
#pragma once

#include "solver/multigrid/level_jobs.hpp"
#include "sparse/jobs.hpp"

namespace culvert::solver::multigrid {

inline constexpr const char* transfer_jobs = "solver/multigrid/transfer_jobs.hpp";

/// Cuts the modes into a piece for each aggregate. An item is a row.
template <class T>
struct CutModes {
    static constexpr const char* header = transfer_jobs;
    sparse::NewRows<T> made;
    const Index* aggregates;
    const uint8_t* is_coarsened;
    const T* modes;
    Index block;
    Index count;

    void operator()(int64_t i) const {
        const Index own = is_coarsened[i] != 0 ? aggregates[i / block] : -1;
        made.write(i, [&](auto emit) {
            for (Index k = 0; k < count && own >= 0; ++k) emit(own * count + k, modes[i * count + k]);
        });
    }
};

/// A pass over the pieces, as rows, that writes the inner products of each aggregate's own. A side is the other piece.
template <class T>
struct MultiplyPieces {
    static constexpr const char* header = transfer_jobs;

    struct Sum {
        T inner;
        double blur;

        friend Sum operator+(Sum a, Sum b) { return {a.inner + b.inner, a.blur + b.blur}; }
    };

    sparse::Rows<T> pieces;
    const double* blur;
    Index count;
    T* products;
    double* coarse_blur;

    [[nodiscard]] Sum term(int64_t row, int64_t e, int64_t side) const {
        const int64_t other = pieces.begin(row - static_cast<Index>(row) % count + side) + (e - pieces.begin(row));
        return {conjugate(pieces.values[e]) * pieces.values[other], square(pieces.values[e]) * blur[pieces.indices[e]]};
    }

    void finish(Sum sum, int64_t row, int64_t side) const {
        products[row * count + side] = sum.inner;
        if (row % count == side) coarse_blur[row] = real_part(sum.inner) > 0 ? sum.blur / real_part(sum.inner) : 0;
    }
};

/// Replaces those by their upper Cholesky factor, which is the aggregate's part of the coarse modes. A piece that adds
/// nothing to the earlier ones gets a row of zeros. An item is an aggregate.
template <class T>
struct FactorPieces {
    static constexpr const char* header = transfer_jobs;
    static constexpr int64_t grain = 2048;
    Index count;
    T* products;

    void operator()(int64_t item) const {
        T* r = products + item * count * count;
        for (Index i = 0; i < count; ++i) {
            const double whole = real_part(r[i * count + i]);
            double inverse = 0;
            for (Index j = 0; j < count; ++j) {
                T rest = r[i * count + j];
                for (Index k = 0; k < i && j >= i; ++k) rest -= conjugate(r[k * count + i]) * r[k * count + j];
                if (j == i && real_part(rest) > 1e-13 * whole) inverse = 1 / sqrt(real_part(rest));
                r[i * count + j] = rest * inverse;
            }
        }
    }
};

/// Makes each aggregate's pieces orthonormal, with that factor. An item is a row.
template <class T>
struct NormalisePieces {
    static constexpr const char* header = transfer_jobs;
    sparse::Rows<T> pieces;
    const T* factors;
    Index count;

    void operator()(int64_t i) const {
        if (pieces.begin(i) == pieces.end(i)) return;
        T* row = pieces.values + pieces.begin(i);
        const T* r = factors + int64_t{pieces.indices[pieces.begin(i)]} * count;
        for (Index j = 0; j < count; ++j) {
            T rest = row[j];
            for (Index k = 0; k < j; ++k) rest -= row[k] * r[k * count + j];
            const double pivot = real_part(r[j * count + j]);
            row[j] = pivot > 0 ? rest / pivot : T{};
        }
    }
};

/// The passes that write a step of Jacobi's method as a matrix, I - ω A. With one mode, each row's weak entries are
/// first moved to its diagonal in a way that keeps the mode, so that the step spreads the pieces only along strong
/// links.
template <class T>
struct JacobiStep {
    static constexpr const char* header = transfer_jobs;
    sparse::Rows<T> a;
    const T* mode;  // Or null.
    double* least_pulls;

    [[nodiscard]] bool is_kept(int64_t i, int64_t e) const {
        return mode == nullptr || pull_of(a.values[e], mode, i, a.indices[e]) > least_pulls[i];
    }
};

template <class T>
struct FindLeastPulls : JacobiStep<T> {
    using Sum = Largest<double>;
    double share;

    [[nodiscard]] Sum term(int64_t i, int64_t e, int64_t /*side*/) const {
        return {pull_of(this->a.values[e], this->mode, i, this->a.indices[e])};
    }

    void finish(Sum sum, int64_t i, int64_t /*side*/) const { this->least_pulls[i] = share * sum.value; }
};

template <class T>
struct LumpWeak : JacobiStep<T> {
    struct Sum {
        T moved;
        double kept;

        friend Sum operator+(Sum a, Sum b) { return {a.moved + b.moved, a.kept + b.kept}; }
    };

    T* diagonal;
    double* sums;  // Of the magnitudes in each row.

    [[nodiscard]] Sum term(int64_t i, int64_t e, int64_t /*side*/) const {
        const T product = this->a.values[e] * this->mode[this->a.indices[e]];
        return this->is_kept(i, e) ? Sum{T{}, magnitude(product)} : Sum{product, 0};
    }

    void finish(Sum sum, int64_t i, int64_t /*side*/) const {
        const double unit = magnitude(this->mode[i]);
        diagonal[i] = unit > 0 ? sum.moved / this->mode[i] : T{};
        sums[i] = unit > 0 ? (sum.kept + larger(magnitude(sum.moved), sum.kept)) / unit : 0;
    }
};

template <class T>
struct WriteStep : JacobiStep<T>, Entrywise {
    const T* diagonal;  // These two are read only with a mode.
    const double* sums;
    double damping;
    T* step;

    [[nodiscard]] Sum term(int64_t i, int64_t e, int64_t /*side*/) const {
        const bool is_lumped = this->mode != nullptr;
        const double weight = !is_lumped ? damping : sums[i] > 0 ? damping / sums[i] : 0;
        if (this->a.indices[e] == i) {
            step[e] = convert<T>(1) - (is_lumped ? diagonal[i] : this->a.values[e]) * weight;
        } else {
            step[e] = this->is_kept(i, e) ? this->a.values[e] * -weight : T{};
        }
        return {};
    }
};

/// Writes the rigid motions of a body in 2 or 3 dimensions, from coordinates about its centre. An item is an unknown.
struct ListMotions {
    static constexpr const char* header = transfer_jobs;
    const double* coordinates;
    int64_t axes;
    double* modes;

    void operator()(int64_t i) const {
        const int64_t own = i % axes;
        const double* node = coordinates + (i - own);
        double* row = modes + i * (axes * (axes + 1) / 2);
        for (int64_t k = 0; k < axes; ++k) *row++ = k == own ? 1 : 0;
        for (int64_t from = 0; from < axes; ++from) {
            for (int64_t to = from + 1; to < axes; ++to) *row++ = own == from ? -node[to] : own == to ? node[from] : 0;
        }
    }
};

}  // namespace culvert::solver::multigrid
