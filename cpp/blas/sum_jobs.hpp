// Sums whose error does not grow with their length, and the jobs that add up the blocks of a long product.
#pragma once

#include "compute/job_parts.hpp"

namespace culvert::blas {

inline constexpr const char* sum_jobs = "blas/sum_jobs.hpp";

/// A running sum of T with twice its precision. It is zero when its bytes are, and may be a job's Total.
template <class T>
struct Sum;

template <>
struct Sum<float> {
    double high = 0;

    void add(double term) { high += term; }
    [[nodiscard]] double value() const { return high; }
    friend Sum operator+(Sum a, Sum b) { return {a.high + b.high}; }

#ifdef __CUDACC_RTC__
    void add_atomically(double term) { atomicAdd(&high, term); }
#endif
};

template <>
struct Sum<double> {
    double high = 0;
    double low = 0;  // What the additions to `high` have rounded away.

    /// Knuth's exact error of a + b.
    static double lost(double a, double b) {
        const double sum = a + b;
        const double of_b = sum - a;
        return (a - (sum - of_b)) + (b - of_b);
    }

    void add(double term) {
        low += lost(high, term);
        high += term;
    }

    // An infinite sum leaves NaN in `low`.
    [[nodiscard]] double value() const { return is_finite(low) ? high + low : high; }

    friend Sum operator+(Sum a, Sum b) { return {a.high + b.high, a.low + b.low + lost(a.high, b.high)}; }

#ifdef __CUDACC_RTC__
    void add_atomically(double term) {
        const double error = lost(atomicAdd(&high, term), term);
        if (error != 0) atomicAdd(&low, error);
    }
#endif
};

template <class R>
struct Sum<Complex<R>> {
    Sum<R> re;
    Sum<R> im;

    template <class Part>
    void add(Complex<Part> term) {
        re.add(term.re);
        im.add(term.im);
    }

    [[nodiscard]] Complex<double> value() const { return {re.value(), im.value()}; }
    friend Sum operator+(Sum a, Sum b) { return {a.re + b.re, a.im + b.im}; }

#ifdef __CUDACC_RTC__
    void add_atomically(Complex<R> term) {
        re.add_atomically(term.re);
        im.add_atomically(term.im);
    }
#endif
};

/// So few terms that adding them in their own type, which is faster, loses next to nothing.
inline constexpr int few_terms = 32;

/// The sum of term(i) from `begin` to just before `end`.
template <class T, class I, class F>
T sum_of(I begin, I end, F term) {
    const auto next = [&](I last) {
        T sum{};
        for (; begin < last; ++begin) sum += term(begin);
        return sum;
    };
    if (end - begin <= few_terms) return next(end);
    Sum<T> sum;
    while (begin < end) sum.add(next(end - begin > few_terms ? begin + few_terms : end));
    return convert<T>(sum.value());
}

/// alpha sum + beta old, which does not read `old` if beta is zero.
template <class T>
T blend(T alpha, T sum, T beta, const T& old) {
    // A complex 1 would turn the other part of an infinity into NaN.
    const T scaled = alpha == convert<T>(1) ? sum : alpha * sum;
    return beta == T{} ? scaled : scaled + beta * old;
}

/// Packed arrays of one size, each `step` elements after the last.
template <class T>
struct Partials {
    static constexpr const char* header = sum_jobs;

    /// How many of them one item adds.
    static constexpr int64_t group = 64;

    T* data;
    int64_t size;
    int64_t step;
    int64_t count;

    [[nodiscard]] T sum(int64_t element, int64_t first) const {
        return sum_of<T>(first, first + group < count ? first + group : count,
                         [&](int64_t part) { return data[part * step + element]; });
    }
};

/// An item is an element of a group, whose sum it leaves in the group's first array.
template <class T>
struct FoldPartials : Partials<T> {
    void operator()(int64_t item) const {
        const int64_t element = item % this->size;
        const int64_t first = item / this->size * this->group;
        this->data[first * this->step + element] = this->sum(element, first);
    }
};

/// The part of a result that is written.
struct Written {
    bool below = true;
    bool above = true;
    bool real_diagonal = false;
};

/// c = alpha sum + beta c, for a single group. An item is an element of a batch of column-major matrices.
template <class T>
struct StorePartials : Partials<T> {
    T alpha;
    T beta;
    T* c;
    int64_t rows;
    int64_t columns;
    int64_t down;
    int64_t across;
    int64_t batch_step;
    Written written;

    void operator()(int64_t item) const {
        const int64_t i = item % rows;
        const int64_t j = item / rows % columns;
        if (i > j ? !written.below : i < j && !written.above) return;
        T& target = c[i * down + j * across + item / rows / columns * batch_step];
        const T sum = this->sum(item, 0);
        if (i != j || !written.real_diagonal) return void(target = blend(alpha, sum, beta, target));
        target = convert<T>(blend(real_part(alpha), real_part(sum), real_part(beta), real_part(target)));
    }
};

}  // namespace culvert::blas
