// How the element-wise engine reduces, for the host compiler and NVRTC alike.
#pragma once

#include "core/steps.hpp"

namespace culvert {

/// In the order of culvert_reduction, after the first.
enum class Reducer : uint8_t { none, sum, mean, minimum, maximum, argmin, argmax };

constexpr bool adds(Reducer reducer) { return reducer == Reducer::sum || reducer == Reducer::mean; }
constexpr bool locates(Reducer reducer) { return reducer >= Reducer::argmin; }

/// A sum starts from Total{}, and the others from any one of their terms.
template <Reducer Kind, class T>
struct Reduction {
    using Total = T;

    static Total of(T value, int64_t /*term*/) { return value; }

    static Total combine(Total a, Total b) {
        if constexpr (adds(Kind)) return steps::add(a, b);
        return Kind == Reducer::minimum ? steps::minimum(a, b) : steps::maximum(a, b);
    }

    static T result(Total total, int64_t terms) {
        return Kind == Reducer::mean ? steps::divide(total, convert<T>(terms)) : total;
    }
};

template <Reducer Kind, class T>
    requires(locates(Kind))
struct Reduction<Kind, T> {
    struct Total {
        Real<T> value;
        int64_t term;
    };

    static Total of(T value, int64_t term) { return {real_part(value), term}; }

    /// The earlier term stays unless the later one beats it. Nothing beats NaN.
    static Total combine(Total a, Total b) {
        const Total earlier = a.term <= b.term ? a : b;
        const Total later = a.term <= b.term ? b : a;
        const bool stays = Kind == Reducer::argmin ? earlier.value <= later.value : earlier.value >= later.value;
        return stays || earlier.value != earlier.value ? earlier : later;
    }

    static int64_t result(Total total, int64_t /*terms*/) { return total.term; }
};

}  // namespace culvert
