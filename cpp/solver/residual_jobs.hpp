// Residuals that are rounded once, however long the rows are.
#pragma once

#include "solver/over_rows.hpp"
#include "solver/scaling_jobs.hpp"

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

inline constexpr int64_t probe_count = 4;

/// Fills two matrices with the same noise, which is drawn from the entries of the one to be probed. Against fixed
/// noise, some singular matrices would always pass. An item is an element of each.
template <class T>
struct MakeProbes {
    static constexpr const char* header = residual_jobs;
    const T* a;
    int64_t entries;
    T* first;
    T* second;

    void operator()(int64_t i) const {
        first[i] = second[i] = convert<T>(noise(same_bits<uint64_t>(noise(i) + square(a[i % entries]))));
    }
};

/// In the Frobenius norm: the product of those of a matrix and of some solutions, and that of their residuals.
struct ProbeSizes {
    double terms;
    double residuals;
};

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
            *this = *this + Accumulator{product, fma(a, b, -product)};
        }
    }

    friend Accumulator operator+(Accumulator a, Accumulator b) {
        const double sum = a.high + b.high;
        const double taken = sum - a.high;
        return {sum, (a.high - (sum - taken)) + (b.high - taken) + (a.low + b.low)};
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

    friend Accumulator operator+(Accumulator a, Accumulator b) { return {a.re + b.re, a.im + b.im}; }

    [[nodiscard]] Complex<double> value() const { return {re.value(), im.value()}; }
};

/// One element of b - A x, and the sum of the sizes of its terms, which is what rounding is measured against.
template <class T>
class RowResidual {
public:
    RowResidual() = default;
    explicit RowResidual(T b) : size_(size_of_parts(b)) { sum_.add(b, convert<T>(1)); }

    void subtract(T a, T x) {
        sum_.add(-a, x);
        size_ += size_of_parts(a) * size_of_parts(x);
    }

    friend RowResidual operator+(RowResidual a, const RowResidual& b) {
        a.sum_ = a.sum_ + b.sum_;
        a.size_ += b.size_;
        return a;
    }

    [[nodiscard]] Wide<T> value() const { return sum_.value(); }
    [[nodiscard]] double size() const { return size_; }

private:
    Accumulator<T> sum_;
    double size_ = 0;
};

/// r = b - A y, for packed columns. It runs over rows. `r` may be `b`, and `sizes` null.
template <class T>
struct SparseResidual {
    static constexpr const char* header = residual_jobs;
    using Sum = RowResidual<T>;
    sparse::Rows<T> a;
    int64_t rows;
    int64_t columns;
    const T* b;
    const T* y;
    T* r;
    Real<T>* sizes;

    template <class Team>
    void add(const Team& /*team*/, Sum& sum, int64_t /*row*/, int64_t e, int64_t side) const {
        sum.subtract(a.values[e], y[side * columns + a.indices[e]]);
    }

    void finish(const Sum& sum, int64_t i, int64_t side) const {
        const int64_t item = i + side * rows;
        const Sum row = sum + Sum(b[item]);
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
