// The functions that formulas are made of, for the host compiler and NVRTC alike. A function's operands have one type,
// and it has a value for all of them: finding a mistake, such as a division by zero, takes other functions.
// complex_functions.hpp has the C library's functions for complex numbers.
#pragma once

#include "base/numeric.hpp"

// clang-format off
// The C library's functions that formulas offer for real numbers. OpenCL C has each under the same name.
#define CULVERT_ROUNDING_FUNCTIONS(X) X(floor) X(ceil) X(trunc) X(rint)
#define CULVERT_REAL_FUNCTIONS(X) \
    X(sqrt) X(exp) X(log) X(cbrt) X(exp2) X(expm1) X(log2) X(log10) X(log1p) X(sin) X(cos) X(tan) X(asin) X(acos) \
    X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(erf) X(erfc)
#define CULVERT_REAL_PAIR_FUNCTIONS(X) X(pow) X(atan2) X(hypot) X(copysign) X(nextafter)

// Every function below, but for select, by its number of operands.
#define CULVERT_UNARY_OPCODES(X) \
    X(negate) X(conjugate) X(magnitude) X(real) X(imaginary) X(bit_not) X(reinterpret) \
    CULVERT_ROUNDING_FUNCTIONS(X) CULVERT_REAL_FUNCTIONS(X)
#define CULVERT_BINARY_OPCODES(X) \
    X(add) X(subtract) X(multiply) X(divide) X(remainder) X(floor_divide) X(floor_remainder) X(weigh) X(minimum) \
    X(maximum) X(less) X(at_most) X(equal) X(unequal) X(bit_and) X(bit_or) X(bit_xor) X(shift_left) X(shift_right) \
    X(pair) CULVERT_REAL_PAIR_FUNCTIONS(X)
// clang-format on

namespace culvert::scalar {

template <class T>
concept Whole = is_integer_v<T>;
template <class T>
concept Floating = is_float_v<T>;
template <class T>
concept Ordered = Whole<T> || Floating<T>;
template <class T>
concept Fractional = Floating<T> || is_complex_v<T>;
template <class T>
concept Arithmetic = Whole<T> || Fractional<T>;

// The library's own functions, which those below would otherwise hide.
#ifdef __CUDACC_RTC__
#define CULVERT_MATH(name) ::name
#else
#define CULVERT_MATH(name) std::name
#endif

#define CULVERT_DEFINE_STEP(name)              \
    template <Floating T, class... Rest>       \
    T name(T x, Rest... rest) {                \
        return CULVERT_MATH(name)(x, rest...); \
    }
CULVERT_ROUNDING_FUNCTIONS(CULVERT_DEFINE_STEP)
CULVERT_REAL_FUNCTIONS(CULVERT_DEFINE_STEP)
CULVERT_REAL_PAIR_FUNCTIONS(CULVERT_DEFINE_STEP)
#undef CULVERT_DEFINE_STEP

/// Integers wrap around, which only unsigned ones may in C++.
template <class T>
auto wrapping(T x) {
    if constexpr (Whole<T>) {
        return static_cast<uint64_t>(x);
    } else {
        return x;
    }
}

inline Bool truth(bool holds) { return {static_cast<uint8_t>(holds)}; }

template <Arithmetic T>
T negate(T x) {
    return static_cast<T>(-wrapping(x));
}

template <class R>
Complex<R> conjugate(Complex<R> x) {
    return culvert::conjugate(x);
}

template <Arithmetic T>
Real<T> magnitude(T x) {
    if constexpr (Whole<T>) {
        return x > 0 ? x : negate(x);
    } else {
        return culvert::magnitude(x);
    }
}

template <class R>
R real(Complex<R> x) {
    return x.re;
}

template <class R>
R imaginary(Complex<R> x) {
    return x.im;
}

template <Floating R>
Complex<R> pair(R re, R im) {
    return {re, im};
}

/// The same bits, with a sign or without.
template <Whole T>
auto reinterpret(T x) {
    if constexpr (is_same<T, int64_t>) {
        return static_cast<uint64_t>(x);
    } else {
        return static_cast<int64_t>(x);
    }
}

template <Arithmetic T>
T add(T a, T b) {
    return static_cast<T>(wrapping(a) + wrapping(b));
}

template <Arithmetic T>
T subtract(T a, T b) {
    return static_cast<T>(wrapping(a) - wrapping(b));
}

template <Arithmetic T>
T multiply(T a, T b) {
    return static_cast<T>(wrapping(a) * wrapping(b));
}

template <Fractional T>
T divide(T a, T b) {
    return a / b;
}

/// It has the sign of `a`.
template <Ordered T>
T remainder(T a, T b) {
    if constexpr (Whole<T>) {
        return b == 0 || magnitude(b) == 1 ? 0 : a % b;
    } else {
        return CULVERT_MATH(fmod)(a, b);
    }
}

/// Whether a quotient that left this remainder was rounded up, and not down.
template <Ordered T>
bool was_rounded_up(T rest, T divisor) {
    return rest != 0 && (rest > 0) != (divisor > 0);
}

/// It has the sign of `b`.
template <Ordered T>
T floor_remainder(T a, T b) {
    const T rest = remainder(a, b);
    if constexpr (Floating<T>) {
        if (rest == 0) return copysign(rest, b);
    }
    return was_rounded_up(rest, b) ? rest + b : rest;
}

template <Ordered T>
T floor_divide(T a, T b) {
    const T rest = remainder(a, b);
    const T excess = was_rounded_up(rest, b) ? 1 : 0;
    if constexpr (Whole<T>) {
        return b == 0 || magnitude(b) == 1 ? multiply(a, b) : a / b - excess;
    } else {
        // The floor of a rounded a / b would be one too many where that rounds up to a whole number.
        const T quotient = rint((a - rest) / b) - excess;
        return rest != rest ? a / b : quotient == 0 ? copysign(quotient, a / b) : quotient;
    }
}

/// A product in which a weight of zero gives zero, even of NaN.
template <Fractional T>
T weigh(T weight, T x) {
    return weight == T{} ? T{} : weight * x;
}

template <Ordered T>
T maximum(T a, T b) {
    return a >= b || a != a ? a : b;
}

template <Ordered T>
T minimum(T a, T b) {
    return a <= b || a != a ? a : b;
}

template <Ordered T>
Bool less(T a, T b) {
    return truth(a < b);
}

template <Ordered T>
Bool at_most(T a, T b) {
    return truth(a <= b);
}

template <Arithmetic T>
Bool equal(T a, T b) {
    return truth(a == b);
}

template <Arithmetic T>
Bool unequal(T a, T b) {
    return truth(!(a == b));
}

// A Bool that a function gets is 0 or 1.
#define CULVERT_DEFINE_BIT_STEP(name, mark) \
    template <Whole T>                      \
    T name(T a, T b) {                      \
        return a mark b;                    \
    }                                       \
    inline Bool name(Bool a, Bool b) { return {name(a.byte, b.byte)}; }
CULVERT_DEFINE_BIT_STEP(bit_and, &)
CULVERT_DEFINE_BIT_STEP(bit_or, |)
CULVERT_DEFINE_BIT_STEP(bit_xor, ^)
#undef CULVERT_DEFINE_BIT_STEP

template <Whole T>
T bit_not(T x) {
    return ~x;
}

inline Bool bit_not(Bool x) { return bit_xor(x, Bool{1}); }

/// A count of 64 or more shifts every bit out.
template <Whole T>
T shift_left(T x, T count) {
    return wrapping(count) < 64 ? static_cast<T>(wrapping(x) << count) : 0;
}

template <Whole T>
T shift_right(T x, T count) {
    return wrapping(count) < 64 ? x >> count : x >> 63 >> 1;
}

template <class T>
T select(Bool condition, T a, T b) {
    return condition.byte != 0 ? a : b;
}

}  // namespace culvert::scalar
