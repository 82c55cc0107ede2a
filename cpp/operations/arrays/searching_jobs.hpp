#pragma once

#include "compute/job_parts.hpp"

namespace culvert::operations {

template <class A, class B>
auto whole_of(A a, B b) {
    if constexpr (is_same<A, double>) {
        return b;
    } else {
        return a;
    }
}

/// An exact comparison, where NaN comes last. The two have one type, or one is a double and the other a 64-bit integer.
template <class A, class B>
bool is_before(A a, B b) {
    if constexpr (is_same<A, B>) {
        return a < b || (b != b && a == a);
    } else {
        using Whole = decltype(whole_of(a, b));
        constexpr double past_all = is_same<Whole, int64_t> ? 0x1p63 : 0x1p64;
        const auto left = static_cast<double>(a);
        const auto right = static_cast<double>(b);
        if (left != right) return is_before(left, right);
        return left == past_all ? is_same<A, Whole> : static_cast<Whole>(a) < static_cast<Whole>(b);
    }
}

/// Counts the elements of a sorted vector that come before a value, or with `passes_equal` that do not come after.
template <class S, class T>
int64_t place_of(T value, const S* sorted, int64_t count, bool passes_equal) {
    int64_t low = 0;
    for (int64_t high = count; low < high;) {
        const int64_t middle = (low + high) / 2;
        const bool passes = passes_equal ? !is_before(value, sorted[middle]) : is_before(sorted[middle], value);
        passes ? low = middle + 1 : high = middle;
    }
    return low;
}

inline constexpr const char* searching_jobs = "operations/arrays/searching_jobs.hpp";

template <class S, class T>
struct Bisect {
    static constexpr const char* header = searching_jobs;
    const S* sorted;
    int64_t count;
    const T* values;
    int64_t* places;
    bool passes_equal;

    void operator()(int64_t i) const { places[i] = place_of(values[i], sorted, count, passes_equal); }
};

template <class T>
struct Interpolate {
    static constexpr const char* header = searching_jobs;
    const Real<T>* points;
    const T* values;
    int64_t count;
    const Real<T>* x;
    T* y;

    void operator()(int64_t i) const { y[i] = x[i] == x[i] ? at(x[i]) : convert<T>(x[i]); }

    [[nodiscard]] T at(Real<T> place) const {
        const int64_t above = place_of(place, points, count, true);
        if (above == 0) return values[0];
        const T low = values[above - 1];
        if (above == count || place == points[above - 1] || low == values[above]) return low;
        // The halves cannot overflow where the differences would.
        const double start = wide(points[above - 1]) / 2;
        const double share = (wide(place) / 2 - start) / (wide(points[above]) / 2 - start);
        return convert<T>(wide(low) * (1 - share) + wide(values[above]) * share);
    }
};

}  // namespace culvert::operations
