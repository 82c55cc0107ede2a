// The element-wise engine's functions and reductions, for the host compiler and NVRTC alike.
#pragma once

#include "core/numeric.hpp"

// clang-format off
// The C library's functions that formulas offer for real numbers. OpenCL C has each under the same name.
#define CULVERT_REAL_FUNCTIONS(X) \
    X(sqrt) X(exp) X(log) X(cbrt) X(exp2) X(expm1) X(log2) X(log10) X(log1p) X(sin) X(cos) X(tan) X(asin) X(acos) \
    X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(erf) X(erfc) X(floor) X(ceil) X(trunc) X(rint)
#define CULVERT_REAL_PAIR_FUNCTIONS(X) X(pow) X(atan2) X(hypot)

// Every step that computes, by its number of operands.
#define CULVERT_UNARY_STEPS(X) \
    X(negate) X(conjugate) X(magnitude) X(real) X(imaginary) X(square) X(complex_sqrt) X(complex_exp) X(complex_log) \
    CULVERT_REAL_FUNCTIONS(X)
#define CULVERT_BINARY_STEPS(X) \
    X(add) X(subtract) X(multiply) X(divide) X(remainder) X(weigh) X(where) X(minimum) X(maximum) X(less) X(at_most) \
    X(equal) X(unequal) X(both) X(either) CULVERT_REAL_PAIR_FUNCTIONS(X)
// clang-format on

namespace culvert::steps {

// The library's own functions, which those below would otherwise hide.
#ifdef __CUDACC_RTC__
#define CULVERT_MATH(name) ::name
#else
#define CULVERT_MATH(name) std::name
#endif

// In a formula that computes with complex numbers, these only get real values. Integers only get those that round.
#define CULVERT_DEFINE_STEP(name)                                        \
    template <class T, class... Rest>                                    \
    T name(T x, [[maybe_unused]] Rest... rest) {                         \
        if constexpr (is_float_v<T>) x = CULVERT_MATH(name)(x, rest...); \
        if constexpr (is_complex_v<T>) x = {name(x.re, rest.re...), 0};  \
        return x;                                                        \
    }
CULVERT_REAL_FUNCTIONS(CULVERT_DEFINE_STEP)
CULVERT_REAL_PAIR_FUNCTIONS(CULVERT_DEFINE_STEP)
#undef CULVERT_DEFINE_STEP

/// Integers wrap around, which only unsigned ones may in C++.
template <class T>
auto wrapping(T x) {
    if constexpr (is_integer_v<T>) {
        return static_cast<uint64_t>(x);
    } else {
        return x;
    }
}

template <class T>
T truth(bool holds) {
    return convert<T>(holds ? 1 : 0);
}

template <class T>
T negate(T x) {
    return static_cast<T>(-wrapping(x));
}

template <class T>
T conjugate(T x) {
    return culvert::conjugate(x);
}

template <class T>
T magnitude(T x) {
    if constexpr (is_integer_v<T>) {
        return x > 0 ? x : negate(x);
    } else {
        return convert<T>(culvert::magnitude(x));
    }
}

template <class T>
T real(T x) {
    return convert<T>(real_part(x));
}

template <class T>
T imaginary(T x) {
    return convert<T>(imaginary_part(x));
}

template <class T>
T add(T a, T b) {
    return static_cast<T>(wrapping(a) + wrapping(b));
}

template <class T>
T subtract(T a, T b) {
    return static_cast<T>(wrapping(a) - wrapping(b));
}

template <class T>
T multiply(T a, T b) {
    return static_cast<T>(wrapping(a) * wrapping(b));
}

template <class T>
T square(T x) {
    return multiply(x, x);
}

/// No formula divides integers.
template <class T>
T divide(T a, [[maybe_unused]] T b) {
    if constexpr (!is_integer_v<T>) a = a / b;
    return a;
}

/// It has the sign of `a`. An integer's remainder by zero is zero.
template <class T>
T remainder(T a, [[maybe_unused]] T b) {
    if constexpr (is_float_v<T>) a = CULVERT_MATH(fmod)(a, b);
    if constexpr (is_complex_v<T>) a = {remainder(a.re, b.re), 0};
    if constexpr (is_integer_v<T>) a = b == 0 || magnitude(b) == 1 ? 0 : a % b;
    return a;
}

template <class T>
T complex_sqrt(T x) {
    if constexpr (is_complex_v<T>) {
        const auto larger_part = sqrt(fabs(x.re) / 2 + culvert::magnitude(x) / 2);
        const auto other = larger_part == 0 ? 0 : fabs(x.im) / larger_part / 2;
        x = x.re >= 0 ? T{larger_part, copysign(other, x.im)} : T{other, copysign(larger_part, x.im)};
    }
    return x;
}

template <class T>
T complex_exp(T x) {
    if constexpr (is_complex_v<T>) x = T{cos(x.im), sin(x.im)} * exp(x.re);
    return x;
}

template <class T>
T complex_log(T x) {
    if constexpr (is_complex_v<T>) x = {log(culvert::magnitude(x)), atan2(x.im, x.re)};
    return x;
}

/// x where a condition is not zero, and zero elsewhere.
template <class T>
T where(T condition, T x) {
    return condition == T{} ? T{} : x;
}

/// A product in which a weight of zero gives zero, even of NaN.
template <class T>
T weigh(T weight, T x) {
    return where(weight, multiply(weight, x));
}

template <class T>
T maximum(T a, T b) {
    return larger(a, b);
}

template <class T>
T minimum(T a, T b) {
    return real_part(a) <= real_part(b) || real_part(a) != real_part(a) ? a : b;
}

template <class T>
T less(T a, T b) {
    return truth<T>(real_part(a) < real_part(b));
}

template <class T>
T at_most(T a, T b) {
    return truth<T>(real_part(a) <= real_part(b));
}

template <class T>
T equal(T a, T b) {
    return truth<T>(a == b);
}

template <class T>
T unequal(T a, T b) {
    return truth<T>(!(a == b));
}

template <class T>
T both(T a, T b) {
    return truth<T>(!(a == T{}) && !(b == T{}));
}

template <class T>
T either(T a, T b) {
    return truth<T>(!(a == T{}) || !(b == T{}));
}

template <class T>
T select(T condition, T a, T b) {
    return condition == T{} ? b : a;
}

}  // namespace culvert::steps
