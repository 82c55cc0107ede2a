// How the element-wise engine reduces, for the host compiler and NVRTC alike.
#pragma once

#include "expression/scalar_functions.hpp"

namespace culvert {

enum class Reducer : uint8_t { none, sum, mean, product, variance, deviation, minimum, maximum, argmin, argmax };

constexpr bool adds(Reducer reducer) { return reducer == Reducer::sum || reducer == Reducer::mean; }
constexpr bool accumulates(Reducer reducer) { return adds(reducer) || reducer == Reducer::product; }
constexpr bool spreads(Reducer reducer) { return reducer == Reducer::variance || reducer == Reducer::deviation; }
constexpr bool locates(Reducer reducer) { return reducer >= Reducer::argmin; }

/// No Total below has more bytes.
inline constexpr int64_t largest_total = 32;

/// A short run of terms is joined, one at a time, into a Part. Any number of those are combined into a Total, whose
/// error does not grow with their number. A sum and a spread start from Total{}, a product from 1, and the others from
/// any one of their terms.
template <Reducer Kind, class T>
struct Reduction {
    using Part = T;
    using Total = T;

    static Part of(T value, int64_t /*term*/) { return value; }

    static Part join(Part a, Part b) {
        if constexpr (adds(Kind)) {
            return scalar::add(a, b);
        } else if constexpr (Kind == Reducer::product) {
            return scalar::multiply(a, b);
        } else {
            return Kind == Reducer::minimum ? scalar::minimum(a, b) : scalar::maximum(a, b);
        }
    }

    static Total total(Part part) { return part; }
    static Total combine(Total a, Total b) { return join(a, b); }
    static T result(Total total, double /*divisor*/) { return total; }
};

template <Reducer Kind, class T>
    requires(adds(Kind) && is_same<Real<T>, float>)
struct Reduction<Kind, T> {
    using Part = T;
    using Total = Wide<T>;

    static Part of(T value, int64_t /*term*/) { return value; }
    static Part join(Part a, Part b) { return a + b; }
    static Total total(Part part) { return wide(part); }
    static Total combine(Total a, Total b) { return a + b; }
    static Total result(Total total, double divisor) { return Kind == Reducer::mean ? total / divisor : total; }
};

template <Reducer Kind, class T>
    requires(Kind == Reducer::product && is_same<Real<T>, float>)
struct Reduction<Kind, T> : Reduction<Kind, Wide<T>> {
    static Wide<T> of(T value, int64_t /*term*/) { return wide(value); }
};

/// No type is wider, so what each addition rounds away is summed apart.
template <Reducer Kind, class T>
    requires(adds(Kind) && is_same<Real<T>, double>)
struct Reduction<Kind, T> {
    using Part = T;
    struct Total {
        T sum;
        T lost;
    };

    static Part of(T value, int64_t /*term*/) { return value; }
    static Part join(Part a, Part b) { return a + b; }
    static Total total(Part part) { return {part, T{}}; }

    static Total combine(Total a, Total b) {
        const T sum = a.sum + b.sum;
        const T taken = sum - a.sum;
        return {sum, (a.sum - (sum - taken)) + (b.sum - taken) + (a.lost + b.lost)};
    }

    static T result(Total total, double divisor) {
        const T sum = is_finite(total.lost) ? total.sum + total.lost : total.sum;
        return Kind == Reducer::mean ? sum / divisor : sum;
    }
};

/// One pass, by the updates of Chan, Golub and LeVeque. Terms are measured from one of their own, so that a large mean
/// costs no digits. The result has the mean as its imaginary part, which a real output drops.
template <Reducer Kind, class T>
    requires(spreads(Kind))
struct Reduction<Kind, T> {
    struct Part {
        double origin;
        double sum;
        double squares;
        int count;
    };

    struct Total {
        double count;
        double origin;
        double mean;     // From the origin.
        double squares;  // About the mean.
    };

    // An infinity has no spread, even by itself.
    static Part of(T value, int64_t /*term*/) { return {value, 0, is_finite(value) ? 0 : value * 0.0, 1}; }

    static Part join(Part a, Part b) {
        const double gap = b.origin - a.origin;
        return {a.origin, a.sum + gap, a.squares + gap * gap, a.count + 1};
    }

    static Total total(Part part) {
        const double mean = part.sum / part.count;
        const bool overflows = is_finite(part.sum) && !is_finite(part.squares);
        return {static_cast<double>(part.count), part.origin, mean, part.squares - (overflows ? 0 : part.sum * mean)};
    }

    static Total combine(Total a, Total b) {
        if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
        const double gap = (b.origin - a.origin) + (b.mean - a.mean);
        const double step = gap * (b.count / (a.count + b.count));
        return {a.count + b.count, a.origin, a.mean + step, a.squares + b.squares + gap * step * a.count};
    }

    static Complex<double> result(Total total, double divisor) {
        const double variance = total.squares / divisor;
        return {Kind == Reducer::deviation ? sqrt(variance) : variance, total.origin + total.mean};
    }
};

template <Reducer Kind, class T>
    requires(locates(Kind))
struct Reduction<Kind, T> {
    struct Part {
        T value;
        int64_t term;
    };
    using Total = Part;

    static Part of(T value, int64_t term) { return {value, term}; }

    /// The earlier term stays unless the later one beats it. Nothing beats NaN.
    static Part join(Part a, Part b) {
        const Part earlier = a.term <= b.term ? a : b;
        const Part later = a.term <= b.term ? b : a;
        const bool stays = Kind == Reducer::argmin ? earlier.value <= later.value : earlier.value >= later.value;
        return stays || earlier.value != earlier.value ? earlier : later;
    }

    static Total total(Part part) { return part; }
    static Total combine(Total a, Total b) { return join(a, b); }
    static int64_t result(Total total, double /*divisor*/) { return total.term; }
};

}  // namespace culvert
