// OpenCL C's mathematical, common and geometric functions. CUDA's serve where they have OpenCL's edge cases and
// accuracy.
#pragma once

#include "backends/cuda/kernels/opencl_c_integers.cuh"

namespace built_in {

constexpr float __infinity = __builtin_bit_cast(float, 0x7f800000);
constexpr float __quiet_nan = __builtin_bit_cast(float, 0x7fffffff);

}  // namespace built_in

namespace cl::scalar {

constexpr double pi = 3.141592653589793;

template <class T>
T lesser(T x, T y) {
    if constexpr (is_real<T>) return ::fmin(x, y);
    return y < x ? y : x;
}
template <class T>
T greater(T x, T y) {
    if constexpr (is_real<T>) return ::fmax(x, y);
    return x < y ? y : x;
}

// A float cannot hold every int, nor tell whether a large one is odd.
template <class T>
T pown(T x, int n) {
    return int(T(n)) == n && n < 0x7fffffff ? ::pow(x, T(n)) : T(::pow(double(x), double(n)));
}

template <class T>
T powr(T x, T y) {
    const bool undefined = !(x >= 0) || y != y || (y == 0 && (x == 0 || ::isinf(x))) || (x == 1 && ::isinf(y));
    return undefined ? built_in::__quiet_nan : ::pow(::fabs(x), y);
}

template <class T>
T rootn(T x, int n) {
    if (n == 0 || (x < 0 && n % 2 == 0)) return built_in::__quiet_nan;
    const double size = ::fabs(double(x));
    double root = ::pow(size, 1.0 / n);
    if constexpr (same<T, double>) {
        // The exponent was rounded, and its error grows with the logarithm.
        const double correction = ::fma(-1.0 / n, double(n), 1.0) / n * ::log(size);
        if (::isfinite(correction) && ::isfinite(root)) root = ::fma(root, correction, root);
    }
    return n % 2 != 0 ? ::copysign(T(root), x) : T(root);
}

// CUDA's may round the greatest number up to infinity.
template <class T>
T hypot(T x, T y) {
    return y < x * T(0x1p-27) ? x : x < y * T(0x1p-27) ? y : ::hypot(x, y);
}

template <class T>
T smoothstep(T low, T high, T x) {
    const T t = ::fmin(::fmax((x - low) / (high - low), T(0)), T(1));
    return t * t * ::fma(T(-2), t, T(3));
}

template <class T>
T fract(T x, T& whole) {
    whole = ::floor(x);
    if (x != x || x == 0) return x;
    return ::isinf(x) ? ::copysign(T(0), x) : ::fmin(x - whole, T(1) - T(sizeof(T) == 4 ? 0x1p-24 : 0x1p-53));
}

template <class T>
T frexp(T x, int& exponent) {
    const T fraction = ::frexp(x, &exponent);
    if (!::isfinite(x)) exponent = 0;
    return fraction;
}

template <class T>
T modf(T x, T& whole) {
    return ::modf(x, &whole);
}

template <class T>
T sincos(T x, T& cosine) {
    T sine;
    ::sincos(x, &sine, &cosine);
    return sine;
}

template <class T>
T lgamma_r(T x, int& sign) {
    const T whole = ::floor(x);
    sign = x > 0 ? 1 : x == whole || x != x ? 0 : ::fmod(whole, T(2)) == 0 ? 1 : -1;
    return ::lgamma(x);
}

// OpenCL gives seven bits of the quotient, and CUDA only three.
template <class T>
T remquo(T x, T y, int& quotient) {
    const T size = ::fabs(y);
    const T whole = ::rint(::fmod(::fabs(x), 128 * size) / size - ::remainder(::fabs(x), size) / size);
    quotient = (whole == whole ? int(whole) & 127 : 0) * ((x < 0) != (y < 0) ? -1 : 1);
    return ::remainder(x, y);
}

}  // namespace cl::scalar

namespace cl {

/// Applies a function with a second result to each lane, and stores that.
template <class Second, class F, class V, class... Rest>
V each_with_second(Second* second, F f, V first, Rest... rest) {
    static_assert(lanes<Second> == lanes<V>, "the second result must have as many elements as the first");
    Second kept{};
    int next = 0;
    const V out =
        each([&](auto... x) { return f(x..., reinterpret_cast<Lane<Second>*>(&kept)[next++]); }, first, rest...);
    *second = kept;
    return out;
}

/// A power of two by which a vector's sum of squares comes to lie well within its type's range.
template <class T>
T scale_for(T squares) {
    constexpr bool single = sizeof(T) == 4;
    return squares < T(single ? 0x1p-100 : 0x1p-960) ? T(single ? 0x1p100 : 0x1p600)
           : ::isinf(squares)                        ? T(single ? 0x1p-70 : 0x1p-600)
                                                     : T(1);
}

}  // namespace cl

namespace built_in {

#define CULVERT_UNARY(name) CULVERT_LANEWISE(Real, name, (T x), T(::name(x)))
#define CULVERT_BINARY(name) CULVERT_LANEWISE(Real, name, (T x, T y), T(::name(x, y)))
CULVERT_UNARY(acos)
CULVERT_UNARY(acosh)
CULVERT_UNARY(asin)
CULVERT_UNARY(asinh)
CULVERT_UNARY(atan)
CULVERT_UNARY(atanh)
CULVERT_UNARY(cbrt)
CULVERT_UNARY(ceil)
CULVERT_UNARY(cos)
CULVERT_UNARY(cosh)
CULVERT_UNARY(cospi)
CULVERT_UNARY(erf)
CULVERT_UNARY(erfc)
CULVERT_UNARY(exp)
CULVERT_UNARY(exp2)
CULVERT_UNARY(exp10)
CULVERT_UNARY(expm1)
CULVERT_UNARY(fabs)
CULVERT_UNARY(floor)
CULVERT_UNARY(lgamma)
CULVERT_UNARY(log)
CULVERT_UNARY(log2)
CULVERT_UNARY(log10)
CULVERT_UNARY(log1p)
CULVERT_UNARY(logb)
CULVERT_UNARY(rint)
CULVERT_UNARY(round)
CULVERT_UNARY(rsqrt)
CULVERT_UNARY(sin)
CULVERT_UNARY(sinh)
CULVERT_UNARY(sinpi)
CULVERT_UNARY(sqrt)
CULVERT_UNARY(tan)
CULVERT_UNARY(tanh)
CULVERT_UNARY(tgamma)
CULVERT_UNARY(trunc)
CULVERT_BINARY(atan2)
CULVERT_BINARY(copysign)
CULVERT_BINARY(fdim)
CULVERT_BINARY(fmax)
CULVERT_BINARY(fmin)
CULVERT_BINARY(fmod)
CULVERT_BINARY(nextafter)
CULVERT_BINARY(pow)
CULVERT_BINARY(remainder)

CULVERT_LANEWISE(Real, fma, (T x, T y, T z), ::fma(x, y, z))
CULVERT_LANEWISE(Real, mad, (T x, T y, T z), ::fma(x, y, z))
CULVERT_LANEWISE(Real, tanpi, (T x), ::sinpi(x) / ::cospi(x))
CULVERT_LANEWISE(Real, asinpi, (T x), ::asin(x) / T(cl::scalar::pi))
CULVERT_LANEWISE(Real, acospi, (T x), ::acos(x) / T(cl::scalar::pi))
CULVERT_LANEWISE(Real, atanpi, (T x), ::atan(x) / T(cl::scalar::pi))
CULVERT_LANEWISE(Real, atan2pi, (T y, T x), ::atan2(y, x) / T(cl::scalar::pi))
CULVERT_LANEWISE(Real, hypot, (T x, T y), cl::scalar::hypot(::fabs(x), ::fabs(y)))
CULVERT_LANEWISE(Real, powr, (T x, T y), cl::scalar::powr(x, y))
CULVERT_LANEWISE(Real, maxmag, (T x, T y), ::fabs(x) > ::fabs(y) ? x : ::fabs(y) > ::fabs(x) ? y : ::fmax(x, y))
CULVERT_LANEWISE(Real, minmag, (T x, T y), ::fabs(x) < ::fabs(y) ? x : ::fabs(y) < ::fabs(x) ? y : ::fmin(x, y))
CULVERT_LANEWISE(Real, ilogb, (T x), x != x ? 0x7fffffff : ::ilogb(x))
CULVERT_LANEWISE(Itself, nan, (T), cl::If<sizeof(T) == 8, double, float>(__quiet_nan))

CULVERT_LANEWISE(Itself, min, (T x, T y), cl::scalar::lesser(x, y))
CULVERT_LANEWISE(Itself, max, (T x, T y), cl::scalar::greater(x, y))
CULVERT_LANEWISE(Itself, clamp, (T x, T low, T high), cl::scalar::lesser(cl::scalar::greater(x, low), high))
CULVERT_LANEWISE(Real, mix, (T x, T y, T share), ::fma(y - x, share, x))
CULVERT_LANEWISE(Real, step, (T edge, T x), T(x < edge ? 0 : 1))
CULVERT_LANEWISE(Real, smoothstep, (T low, T high, T x), cl::scalar::smoothstep(low, high, x))
CULVERT_LANEWISE(Real, sign, (T x), x > 0 ? T(1) : x < 0 ? T(-1) : x == 0 ? x : T(0))
CULVERT_LANEWISE(Real, degrees, (T x), T(180 / cl::scalar::pi) * x)
CULVERT_LANEWISE(Real, radians, (T x), T(cl::scalar::pi / 180) * x)

#define CULVERT_WITH_INT(name, function)                                                          \
    template <class V, class Count>                                                               \
    auto name(V v, Count count) {                                                                 \
        return cl::each([](cl::Lane<cl::Real<V>> x, int n) { return function(x, n); }, v, count); \
    }
CULVERT_WITH_INT(ldexp, ::ldexp)
CULVERT_WITH_INT(pown, cl::scalar::pown)
CULVERT_WITH_INT(rootn, cl::scalar::rootn)

// The pointer decides the type where it is to one of the result's.
#define CULVERT_WITH_SECOND(name, Result)                                                               \
    template <class V, class Second>                                                                    \
    auto name(V v, Second* second) {                                                                    \
        return cl::each_with_second(                                                                    \
            second, [](auto x, auto& out) { return cl::scalar::name(x, out); }, cl::spread<Result>(v)); \
    }
CULVERT_WITH_SECOND(fract, Second)
CULVERT_WITH_SECOND(modf, Second)
CULVERT_WITH_SECOND(sincos, Second)
CULVERT_WITH_SECOND(frexp, cl::Real<V>)
CULVERT_WITH_SECOND(lgamma_r, cl::Real<V>)

template <class A, class B, class Quotient>
auto remquo(A a, B b, Quotient* quotient) {
    using V = cl::Real<cl::Common<A, B>>;
    return cl::each_with_second(
        quotient, [](auto x, auto y, int& out) { return cl::scalar::remquo(x, y, out); }, cl::spread<V>(a),
        cl::spread<V>(b));
}

// The half_ forms promise more than the hardware's approximations give.
#define CULVERT_FAST(name, parameters, native, accurate)        \
    CULVERT_LANEWISE(Single, native_##name, parameters, native) \
    CULVERT_LANEWISE(Single, half_##name, parameters, accurate)
CULVERT_FAST(sin, (T x), __sinf(x), ::sinf(x))
CULVERT_FAST(cos, (T x), __cosf(x), ::cosf(x))
CULVERT_FAST(tan, (T x), __tanf(x), ::tanf(x))
CULVERT_FAST(exp, (T x), __expf(x), ::expf(x))
CULVERT_FAST(exp2, (T x), ::exp2f(x), ::exp2f(x))
CULVERT_FAST(exp10, (T x), __exp10f(x), ::exp10f(x))
CULVERT_FAST(log, (T x), __logf(x), ::logf(x))
CULVERT_FAST(log2, (T x), __log2f(x), ::log2f(x))
CULVERT_FAST(log10, (T x), __log10f(x), ::log10f(x))
CULVERT_FAST(sqrt, (T x), ::sqrtf(x), ::sqrtf(x))
CULVERT_FAST(rsqrt, (T x), ::rsqrtf(x), ::rsqrtf(x))
CULVERT_FAST(recip, (T x), __fdividef(1, x), 1 / x)
CULVERT_FAST(divide, (T x, T y), __fdividef(x, y), x / y)
CULVERT_FAST(powr, (T x, T y), __powf(x, y), cl::scalar::powr(x, y))

template <class A, class B>
auto dot(A a, B b) {
    using V = cl::Real<cl::Common<A, B>>;
    const V x = cl::spread<V>(a);
    const V y = cl::spread<V>(b);
    auto sum = cl::lane_of(x, 0) * cl::lane_of(y, 0);
#pragma unroll
    for (int i = 1; i < cl::lanes<V>; ++i) sum = ::fma(cl::lane_of(x, i), cl::lane_of(y, i), sum);
    return sum;
}

// Each product is rounded, so that the cross product of a vector with itself is zero.
template <class T, int N>
cl::Vector<T, N> cross(cl::Vector<T, N> a, cl::Vector<T, N> b) {
    static_assert(N == 3 || N == 4, "cross takes vectors of three or four elements");
    const auto part = [&](int i, int j) { return a.at[i] * b.at[j] - a.at[j] * b.at[i]; };
    return {{part(1, 2), part(2, 0), part(0, 1), 0}};
}

template <class V>
auto fast_length(V v) {
    return ::sqrt(built_in::dot(v, v));
}

template <class V>
auto length(V v) {
    const auto scale = cl::scale_for(built_in::dot(v, v));
    return scale == 1 ? built_in::fast_length(v) : built_in::fast_length(v * scale) / scale;
}

template <class V>
V fast_normalize(V v) {
    const auto squares = built_in::dot(v, v);
    return squares == 0 ? v : v * ::rsqrt(squares);
}

template <class V>
V normalize(V v) {
    using T = cl::Lane<V>;
    const T scale = cl::scale_for(built_in::dot(v, v));
    if (scale != 1) {
        v = v * scale;
        if (::isinf(built_in::dot(v, v))) v = cl::each([](T x) { return ::copysign(T(::isinf(x) ? 1 : 0), x); }, v);
    }
    return built_in::fast_normalize(v);
}

template <class A, class B>
auto distance(A a, B b) {
    return built_in::length(a - b);
}
template <class A, class B>
auto fast_distance(A a, B b) {
    return built_in::fast_length(a - b);
}

}  // namespace built_in
