// The element-wise engine's functions, for the host compiler and NVRTC alike.
#pragma once

#include "core/numeric.hpp"

namespace culvert::steps {

template <class T>
T conjugate(T x) {
    return culvert::conjugate(x);
}

template <class T>
T magnitude(T x) {
    return convert<T>(culvert::magnitude(x));
}

template <class T>
T add(T a, T b) {
    return a + b;
}

template <class T>
T subtract(T a, T b) {
    return a - b;
}

template <class T>
T multiply(T a, T b) {
    return a * b;
}

template <class T>
T divide(T a, T b) {
    return is_integer_v<T> && b == T{} ? T{} : a / b;
}

/// x where a condition is not zero, and zero elsewhere.
template <class T>
T where(T condition, T x) {
    return condition == T{} ? T{} : x;
}

/// A product in which a weight of zero gives zero, even of NaN.
template <class T>
T weigh(T weight, T x) {
    return weight == T{} ? T{} : weight * x;
}

template <class T>
T maximum(T a, T b) {
    return larger(a, b);
}

}  // namespace culvert::steps
