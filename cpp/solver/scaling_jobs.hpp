// Scaling by powers of two, which is exact.
#pragma once

#include "compute/job_parts.hpp"

namespace culvert::solver {

/// Up to this spread, lines count as of like sizes.
inline constexpr double even_spread = 6;

/// The power is itself a normal double.
template <class T>
T times_ordinary_power(T x, int exponent) {
    return convert<T>(wide(x) * same_bits<double>(static_cast<uint64_t>(exponent + 1023) << 52));
}

/// As shifted(), and much quicker for an exponent of ordinary size.
template <class T>
T times_power(T x, int exponent) {
    return exponent < -1022 || exponent > 1023 ? shifted(x, exponent) : times_ordinary_power(x, exponent);
}

/// The exponent that brings a size into [1, 2), or 0 if none does.
inline int exponent_for(double size) { return size > 0 && is_finite(size) ? -ilogb(size) : 0; }

/// The larger size of a number's real and imaginary parts. A NaN wins.
template <class T>
double size_of_parts(T x) {
    return larger<double>(fabs(real_part(x)), fabs(imaginary_part(x)));
}

/// A matrix in any layout. A step of 0 repeats a line.
template <class T>
struct Grid {
    T* data;
    int64_t down;
    int64_t across;
    bool conjugated;

    T operator()(int64_t i, int64_t j) const { return as_stored(data[i * down + j * across]); }
    void set(int64_t i, int64_t j, T value) const { data[i * down + j * across] = as_stored(value); }
    [[nodiscard]] T as_stored(T value) const { return conjugated ? conjugate(value) : value; }
};

/// Matrices in any layout.
template <class T>
struct Grids {
    Grid<T> first;
    int64_t step;

    Grid<T> operator[](int64_t s) const { return {first.data + s * step, first.down, first.across, first.conjugated}; }
};

/// target = source × 2^(first + sign × second). The items run down each column in turn.
template <class T>
struct Rescale {
    static constexpr const char* header = "solver/scaling_jobs.hpp";
    Grid<T> source;
    Grid<double> first;
    Grid<double> second;
    Grid<T> target;
    int64_t rows;
    int sign;

    static int whole(double exponent) { return fabs(exponent) < 1e6 ? static_cast<int>(exponent) : 0; }

    void operator()(int64_t item) const {
        const int64_t j = item / rows;
        const int64_t i = item - j * rows;
        target.set(i, j, times_power(source(i, j), whole(first(i, j)) + sign * whole(second(i, j))));
    }
};

}  // namespace culvert::solver
