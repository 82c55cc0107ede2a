// The jobs that find the sizes of a sparse matrix's rows, and that make vectors to probe it.
#pragma once

#include "solver/operators/row_pass.hpp"
#include "solver/residual_jobs.hpp"

namespace culvert::solver {

inline constexpr const char* size_jobs = "solver/operators/size_jobs.hpp";

/// A pass that writes each row's largest real or imaginary part, or infinity if one is not finite.
template <class T>
struct SizeRows {
    static constexpr const char* header = size_jobs;
    using Sum = Largest<double>;
    const T* values;
    double* sizes;

    [[nodiscard]] Sum term(int64_t /*row*/, int64_t e, int64_t /*side*/) const {
        return {is_finite(values[e]) ? size_of_parts(values[e]) : same_bits<double>(uint64_t{0x7ff} << 52)};
    }

    void finish(Sum sum, int64_t row, int64_t /*side*/) const { sizes[row] = sum.value; }
};

/// A pass that adds the squares of each row's entries to a number, or with no `squares` their magnitudes.
template <class T>
struct SumRows {
    static constexpr const char* header = size_jobs;
    using Sum = double;
    const T* values;
    bool squares;
    double start;
    double* sums;

    [[nodiscard]] double term(int64_t /*row*/, int64_t e, int64_t /*side*/) const {
        return squares ? square(values[e]) : magnitude(values[e]);
    }

    void finish(double sum, int64_t row, int64_t /*side*/) const { sums[row] = start + sum; }
};

struct WriteNoise {
    static constexpr const char* header = size_jobs;
    uint64_t first;
    double* x;

    void operator()(int64_t i) const { x[i] = noise(first + i); }
};

/// Finds the largest of some sizes, and the smallest that is not zero.
struct FindExtremes {
    static constexpr const char* header = size_jobs;

    struct Total {
        double smallest;
        double largest;

        friend Total operator+(Total a, Total b) {
            return {b.smallest == 0 || (a.smallest > 0 && a.smallest < b.smallest) ? a.smallest : b.smallest,
                    larger(a.largest, b.largest)};
        }
    };

    const double* sizes;

    Total operator()(int64_t i) const { return {sizes[i], sizes[i]}; }
};

}  // namespace culvert::solver
