// The jobs around a batch of small solves. They scale each system, and then judge its factors and its solutions. A
// system that they doubt is solved again by itself, with every safeguard.
#pragma once

#include "solver/residual_jobs.hpp"

namespace culvert::solver {

inline constexpr const char* batch_jobs = "solver/dense/batch_jobs.hpp";

/// What the jobs share. The arrays are packed and column-major, with one system after another.
template <class T>
struct Batch {
    static constexpr const char* header = batch_jobs;
    static constexpr int no_exponent = -100000;

    int64_t n;
    int64_t sides;
    int32_t* row_exponents;
    int32_t* column_exponents;
    T* scaled;
    T* factors;
    int32_t* pivots;
    T* solutions;

    static int exponent_of(T x) { return size_of_parts(x) > 0 && is_finite(x) ? ilogb(size_of_parts(x)) : no_exponent; }

    /// The exponent that brings the largest element of a column to about 1, once the rows are scaled.
    [[nodiscard]] int balancing(int64_t s, const Grid<T>& a, int64_t j) const {
        int most = no_exponent;
        for (int64_t i = 0; i < n; ++i) most = larger(most, exponent_of(a(i, j)) + row_exponents[s * n + i]);
        return most < no_exponent / 2 ? 0 : -most;
    }

    /// Scales a column by the rows' exponents and its own.
    [[nodiscard]] T scale(int64_t s, const Grid<T>& a, int64_t i, int64_t j, int exponent) const {
        return times_power(a(i, j), row_exponents[s * n + i] + exponent);
    }

    /// x = A⁻¹ x.
    void substitute(int64_t s, T* x) const {
        const T* lu = factors + s * n * n;
        for (int64_t i = 0; i < n; ++i) exchange(x[i], x[pivots[s * n + i] - 1]);
        for (int64_t j = 0; j < n; ++j) {
            const T solved = x[j];
            for (int64_t i = j + 1; i < n; ++i) x[i] -= lu[i + j * n] * solved;
        }
        for (int64_t j = n - 1; j >= 0; --j) {
            const T solved = x[j] = x[j] / lu[j + j * n];
            for (int64_t i = 0; i < j; ++i) x[i] -= lu[i + j * n] * solved;
        }
    }

    static void exchange(T& a, T& b) {
        const T kept = a;
        a = b;
        b = kept;
    }
};

/// Finds each row's exponent. An item is a row.
template <class T>
struct BalanceRows : Batch<T> {
    Grids<T> a;

    void operator()(int64_t item) const {
        const Grid<T> matrix = a[item / this->n];
        const int64_t i = item % this->n;
        double most = 0;
        for (int64_t j = 0; j < this->n; ++j) most = larger(most, size_of_parts(matrix(i, j)));
        this->row_exponents[item] = most > 0 && is_finite(most) ? -ilogb(most) : 0;
    }
};

/// Finds each column's exponent, and writes the scaled column. An item is a column.
template <class T>
struct BalanceColumns : Batch<T> {
    Grids<T> a;

    void operator()(int64_t item) const {
        const int64_t n = this->n;
        const int64_t s = item / n;
        const int64_t j = item % n;
        const int exponent = this->column_exponents[item] = this->balancing(s, a[s], j);
        for (int64_t i = 0; i < n; ++i)
            this->factors[item * n + i] = this->scaled[item * n + i] = this->scale(s, a[s], i, j, exponent);
    }
};

/// The jobs whose item is one right-hand side.
template <class T>
struct BatchSides : Batch<T> {
    Grids<T> b;

    /// It is brought as high as is safe, which leaves the most room for its small elements.
    [[nodiscard]] int shift(int64_t s, int64_t side) const {
        return this->balancing(s, b[s], side) + (sizeof(Real<T>) == 4 ? 64 : 880);
    }
};

template <class T>
struct ScaleSides : BatchSides<T> {
    void operator()(int64_t item) const {
        const int64_t s = item / this->sides;
        const int64_t side = item % this->sides;
        const int exponent = this->shift(s, side);
        for (int64_t i = 0; i < this->n; ++i)
            this->solutions[item * this->n + i] = this->scale(s, this->b[s], i, side, exponent);
    }
};

/// Doubts a system that may be singular. It estimates the norm of the inverse by solving for noise with the adjoint and
/// then with the matrix, and takes that of U for the matrix's own, so that growth counts too. An item is a system.
template <class T>
struct JudgeFactors : Batch<T> {
    T* work;
    uint8_t* doubts;

    void operator()(int64_t s) const {
        const int64_t n = this->n;
        const T* lu = this->factors + s * n * n;
        T* x = work + s * n;
        double norm = 0;
        for (int64_t j = 0; j < n; ++j) {
            T sum = convert<T>(noise(j));
            double size = size_of_parts(lu[j + j * n]);
            for (int64_t i = 0; i < j; ++i) {
                sum -= conjugate(lu[i + j * n]) * x[i];
                size += size_of_parts(lu[i + j * n]);
            }
            x[j] = sum / conjugate(lu[j + j * n]);
            norm = larger(norm, size);
        }
        double before = 0;
        for (int64_t j = n - 1; j >= 0; --j) {
            T sum = x[j];
            for (int64_t i = j + 1; i < n; ++i) sum -= conjugate(lu[i + j * n]) * x[i];
            before += size_of_parts(x[j] = sum);
        }
        for (int64_t i = n - 1; i >= 0; --i) this->exchange(x[i], x[this->pivots[s * n + i] - 1]);
        this->substitute(s, x);
        double after = 0;
        for (int64_t i = 0; i < n; ++i) after += size_of_parts(x[i]);
        doubts[s * (this->sides + 1)] = is_finite(before) && norm * after / before < 1 / (32 * epsilon_v<T>) ? 0 : 1;
    }
};

/// Refines a solution until each row's residual is at the level of its own rounding, or else doubts it. Then it undoes
/// the scaling.
template <class T>
struct RefineSides : BatchSides<T> {
    static constexpr int most_steps = 2;
    T* work;
    uint8_t* doubts;

    void operator()(int64_t item) const {
        const int64_t n = this->n;
        const int64_t s = item / this->sides;
        const int exponent = this->shift(s, item % this->sides);
        T* y = this->solutions + item * n;
        T* r = work + item * n;
        // Where the solution has zeros, a row may hold nothing but the rounding of a correction. But among lines of
        // unlike sizes, a small unknown may be one in other units.
        const bool is_even =
            spread_of(this->row_exponents + s * n) + spread_of(this->column_exponents + s * n) <= even_spread;
        const double share = is_even ? 256 * epsilon_v<T> : 0;
        bool sound = is_sound(item, exponent, share);
        for (int step = 0; step < most_steps && !sound; ++step) {
            this->substitute(s, r);
            for (int64_t i = 0; i < n; ++i) y[i] += r[i];
            sound = is_sound(item, exponent, share);
        }
        for (int64_t i = 0; i < n; ++i) {
            y[i] = times_power(y[i], this->column_exponents[s * n + i] - exponent);
            sound = sound && is_finite(y[i]);
        }
        doubts[item + s + 1] = sound ? 0 : 1;
    }

    [[nodiscard]] int spread_of(const int32_t* exponents) const {
        int most = exponents[0];
        int negated_least = -most;
        for (int64_t i = 1; i < this->n; ++i) {
            most = larger(most, exponents[i]);
            negated_least = larger(negated_least, -exponents[i]);
        }
        return most + negated_least;
    }

    // Leaves the residual in `work`. A share of the largest unknown counts among the terms of every row.
    [[nodiscard]] bool is_sound(int64_t item, int exponent, double share) const {
        const int64_t n = this->n;
        const int64_t s = item / this->sides;
        const T* a = this->scaled + s * n * n;
        const T* y = this->solutions + item * n;
        double floor = 0;
        for (int64_t j = 0; j < n; ++j) floor = larger(floor, share * size_of_parts(y[j]));
        const double limit = (8 + sqrt(static_cast<double>(n))) * epsilon_v<T>;
        bool sound = is_finite(floor);
        for (int64_t i = 0; i < n; ++i) {
            Wide<T> residual = wide(this->scale(s, this->b[s], i, item % this->sides, exponent));
            double size = floor + size_of_parts(residual);
            for (int64_t j = 0; j < n; ++j) {
                const Wide<T> term = wide(a[i + j * n]) * wide(y[j]);
                residual -= term;
                size += fabs(real_part(term)) + fabs(imaginary_part(term));
            }
            work[item * n + i] = convert<T>(residual);
            sound = sound && size_of_parts(residual) <= limit * size;
        }
        return sound;
    }
};

/// Lists the address of each matrix of a batch.
struct ListAddresses {
    static constexpr const char* header = batch_jobs;
    uint64_t first;
    uint64_t step;
    uint64_t* addresses;

    void operator()(int64_t i) const { addresses[i] = first + i * step; }
};

}  // namespace culvert::solver
