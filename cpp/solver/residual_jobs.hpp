// Residuals that are rounded once, however long the rows are.
#pragma once

#include "solver/scaling_jobs.hpp"
#include "sparse/rows.hpp"

namespace culvert::solver {

inline constexpr const char* residual_jobs = "solver/residual_jobs.hpp";

/// In epsilons: a dense solution is refined until no row's residual is larger than this, against its own terms.
inline constexpr double dense_goal = 8;

/// For probes: a number of either sign and of size 1 to 2, which depends on the index alone and follows no pattern that
/// a matrix might share.
inline double noise(uint64_t index) {
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return same_bits<double>((bits & uint64_t{1} << 63) | uint64_t{1023} << 52 | (bits << 1 >> 12));
}

/// A sum of products, in twice the precision of T.
template <class T>
struct Accumulator {
    double high = 0;
    double low = 0;

    void add(T a, T b) {
        if constexpr (is_same<T, float>) {
            high += wide(a) * wide(b);
        } else {
#ifdef __CUDACC_RTC__
            // A plain product would be fused into the sums below.
            const double product = __dmul_rn(a, b);
#else
            const double product = a * b;
#endif
            const double sum = high + product;
            const double taken = sum - high;
            low += (high - (sum - taken)) + (product - taken) + fma(a, b, -product);
            high = sum;
        }
    }

    [[nodiscard]] double value() const { return high + low; }
};

template <class R>
struct Accumulator<Complex<R>> {
    Accumulator<R> re;
    Accumulator<R> im;

    void add(Complex<R> a, Complex<R> b) {
        re.add(a.re, b.re);
        re.add(-a.im, b.im);
        im.add(a.re, b.im);
        im.add(a.im, b.re);
    }

    [[nodiscard]] Complex<double> value() const { return {re.value(), im.value()}; }
};

/// One element of b - A x, and the sum of the sizes of its terms, which is what rounding is measured against.
template <class T>
class RowResidual {
public:
    explicit RowResidual(T b) : size_(size_of_parts(b)) { sum_.add(b, convert<T>(1)); }

    void subtract(T a, T x) {
        sum_.add(-a, x);
        size_ += size_of_parts(a) * size_of_parts(x);
    }

    [[nodiscard]] Wide<T> value() const { return sum_.value(); }
    [[nodiscard]] double size() const { return size_; }

private:
    Accumulator<T> sum_;
    double size_;
};

/// r = b - A y, for packed columns. An item is an element of r, which may be b. `sizes` may be null.
template <class T>
struct SparseResidual {
    static constexpr const char* header = residual_jobs;
    sparse::Rows<T> a;
    int64_t rows;
    int64_t columns;
    const T* b;
    const T* y;
    T* r;
    Real<T>* sizes;

    void operator()(int64_t item) const {
        const int64_t i = item % rows;
        const T* side = y + item / rows * columns;
        RowResidual<T> row(b[item]);
        for (sparse::Index e = a.begin(i); e < a.end(i); ++e) row.subtract(a.values[e], side[a.indices[e]]);
        r[item] = convert<T>(row.value());
        if (sizes != nullptr) sizes[item] = static_cast<Real<T>>(row.size());
    }
};

/// r -= A y, for packed vectors. An item is a row.
template <class T>
struct DenseResidual {
    static constexpr const char* header = residual_jobs;
    Grid<T> a;
    int64_t columns;
    const T* y;
    T* r;

    void operator()(int64_t i) const {
        RowResidual<T> row(r[i]);
        for (int64_t j = 0; j < columns; ++j) row.subtract(a(i, j), y[j]);
        r[i] = convert<T>(row.value());
    }
};

}  // namespace culvert::solver
