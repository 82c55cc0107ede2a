// How the element-wise engine reduces, for the host compiler and NVRTC alike.
#pragma once

#include "expression/scalar_functions.hpp"

namespace culvert {

enum class Reducer : uint8_t { none, sum, mean, product, minimum, maximum, argmin, argmax };

constexpr bool adds(Reducer reducer) { return reducer == Reducer::sum || reducer == Reducer::mean; }
constexpr bool accumulates(Reducer reducer) { return adds(reducer) || reducer == Reducer::product; }
constexpr bool locates(Reducer reducer) { return reducer >= Reducer::argmin; }

/// No Total below has more bytes.
inline constexpr int64_t largest_total = 32;

/// A short run of terms is joined into a Part, and any number of those are combined into a Total, whose error does not
/// grow with their number. A sum starts from Total{}, a product from 1, and the others from any one of their terms.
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
    static T result(Total total, int64_t /*terms*/) { return total; }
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
    static Total result(Total total, int64_t terms) { return Kind == Reducer::mean ? total / double(terms) : total; }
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

    static T result(Total total, int64_t terms) {
        const T sum = is_finite(total.lost) ? total.sum + total.lost : total.sum;
        return Kind == Reducer::mean ? sum / double(terms) : sum;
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
    static int64_t result(Total total, int64_t /*terms*/) { return total.term; }
};

}  // namespace culvert
