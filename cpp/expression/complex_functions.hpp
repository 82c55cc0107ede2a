// The elementary functions of complex numbers, for the host compiler and NVRTC alike. Their branch cuts, infinities and
// signed zeros are those of C's Annex G. The inverse functions follow Kahan's "Branch cuts for complex elementary
// functions".
#pragma once

#include "expression/scalar_functions.hpp"

namespace culvert::scalar {
namespace parts {

template <class R>
inline constexpr R ln2 = static_cast<R>(0.693147180559945309417);

template <class R>
R infinity() {
    return same_bits<float>(uint32_t{0x7f800000});
}

template <class R>
bool is_infinite(R x) {
    return fabs(x) == infinity<R>();
}

/// Whether 1 is lost beside it, so that a function's limit serves.
template <class R>
bool is_vast(Complex<R> x) {
    constexpr auto limit = static_cast<R>(1 / epsilon_v<R>);
    return fabs(x.re) > limit || fabs(x.im) > limit;
}

template <class R>
Complex<R> swapped(Complex<R> x) {
    return {x.im, x.re};
}

/// A product in which a zero outweighs infinity and NaN.
template <class R>
R times(R a, R b) {
    return a == 0 || b == 0 ? copysign(R{}, a) * copysign(R{1}, b) : a * b;
}

/// e to the x, times a factor that may bring it back into range.
template <class R>
R grown(R x, R factor) {
    if (!(x > 80)) return times(exp(x), factor);
    const R half = exp(x / 2);
    return times(times(half, factor), half);
}

template <class R>
R sinh_times(R x, R factor) {
    return fabs(x) > 80 ? grown(fabs(x), factor * copysign(R{0.5}, x)) : times(sinh(x), factor);
}

template <class R>
R cosh_times(R x, R factor) {
    return fabs(x) > 80 ? grown(fabs(x), factor / 2) : times(cosh(x), factor);
}

template <class R>
R log_size(Complex<R> x) {
    if (is_vast(x)) return log(hypot(x.re / 2, x.im / 2)) + ln2<R>;
    const R size = hypot(x.re, x.im);
    if (!(size > R{0.75} && size < R{1.5})) return log(size);
    if (fabs(x.re) < fabs(x.im)) x = swapped(x);
    return log1p((x.re - 1) * (x.re + 1) + x.im * x.im) / 2;
}

}  // namespace parts

template <class R>
Complex<R> rint(Complex<R> x) {
    return {rint(x.re), rint(x.im)};
}

template <class R>
Complex<R> sqrt(Complex<R> x) {
    if (parts::is_infinite(x.im)) return {fabs(x.im), x.im};
    const R scale = parts::is_vast(x) ? 2 : 1;
    const Complex<R> small = x / (scale * scale);
    const R larger_part = scale * sqrt((fabs(small.re) + hypot(small.re, small.im)) / 2);
    const R other = larger_part == 0 ? 0 : fabs(x.im) / larger_part / 2;
    return x.re >= 0 ? Complex<R>{larger_part, copysign(other, x.im)} : Complex<R>{other, copysign(larger_part, x.im)};
}

template <class R>
Complex<R> exp(Complex<R> x) {
    if (!is_finite(x.im)) {
        if (!parts::is_infinite(x.re)) return {x.im - x.im, x.im - x.im};
        return x.re > 0 ? Complex<R>{x.re, x.im - x.im} : Complex<R>{};
    }
    return {parts::grown(x.re, cos(x.im)), parts::grown(x.re, sin(x.im))};
}

template <class R>
Complex<R> expm1(Complex<R> x) {
    const Complex<R> whole = exp(x);
    if (!(fabs(x.re) < 1) || !is_finite(x.im)) return {whole.re - 1, whole.im};
    const R half_sine = sin(x.im / 2);
    return {expm1(x.re) * cos(x.im) - 2 * half_sine * half_sine, whole.im};
}

template <class R>
Complex<R> log(Complex<R> x) {
    return {parts::log_size(x), atan2(x.im, x.re)};
}

template <class R>
Complex<R> log1p(Complex<R> x) {
    if (!(fabs(x.re) + fabs(x.im) < R{0.5})) return log(Complex<R>{x.re + 1, x.im});
    return {log1p(x.re * (2 + x.re) + x.im * x.im) / 2, atan2(x.im, x.re + 1)};
}

template <class R>
Complex<R> log2(Complex<R> x) {
    return log(x) / parts::ln2<R>;
}

template <class R>
Complex<R> log10(Complex<R> x) {
    return log(x) / static_cast<R>(2.302585092994045684018);
}

template <class R>
Complex<R> pow(Complex<R> x, Complex<R> power) {
    if (power == Complex<R>{}) return {1, 0};
    if (x == Complex<R>{} && power.re > 0) return {};
    // The exponential magnifies the error of the logarithm.
    return convert<Complex<R>>(exp(wide(power) * log(wide(x))));
}

template <class R>
Complex<R> sinh(Complex<R> x) {
    if (!is_finite(x.im)) return {x.re == 0 || parts::is_infinite(x.re) ? x.re : x.im - x.im, x.im - x.im};
    return {parts::sinh_times(x.re, cos(x.im)), parts::cosh_times(x.re, sin(x.im))};
}

template <class R>
Complex<R> cosh(Complex<R> x) {
    if (!is_finite(x.im)) return {parts::is_infinite(x.re) ? fabs(x.re) : x.im - x.im, parts::times(x.re, x.im - x.im)};
    return {parts::cosh_times(x.re, cos(x.im)), parts::sinh_times(x.re, sin(x.im))};
}

template <class R>
Complex<R> tanh(Complex<R> x) {
    if (fabs(x.re) > 20 && (is_finite(x.im) || parts::is_infinite(x.re)))
        return {copysign(R{1}, x.re), parts::times(4 * sin(x.im) * cos(x.im), exp(-2 * fabs(x.re)))};
    const R tangent = tan(x.im);
    if (x.re == 0 || x.im == 0) return {tanh(x.re), tangent};
    const R secant_squared = 1 + tangent * tangent;
    const R sine = sinh(x.re);
    return Complex<R>{secant_squared * cosh(x.re) * sine, tangent} / (1 + secant_squared * sine * sine);
}

template <class R>
Complex<R> sin(Complex<R> x) {
    return parts::swapped(sinh(parts::swapped(x)));
}

template <class R>
Complex<R> cos(Complex<R> x) {
    return cosh(Complex<R>{-x.im, x.re});
}

template <class R>
Complex<R> tan(Complex<R> x) {
    return parts::swapped(tanh(parts::swapped(x)));
}

template <class R>
Complex<R> asin(Complex<R> x) {
    if (x.re == 0) return {x.re, asinh(x.im)};
    if (x.re != x.re && x.im == 0) return {x.re, x.re};
    if (parts::is_vast(x)) return {atan2(x.re, fabs(x.im)), copysign(parts::log_size(x) + parts::ln2<R>, x.im)};
    const Complex<R> below = sqrt(Complex<R>{1 - x.re, -x.im});
    const Complex<R> above = sqrt(Complex<R>{1 + x.re, x.im});
    return {atan2(x.re, below.re * above.re - below.im * above.im), asinh(below.re * above.im - below.im * above.re)};
}

template <class R>
Complex<R> acos(Complex<R> x) {
    if (x.re == 0) return {acos(x.re), -asinh(x.im)};
    if (parts::is_vast(x)) return {atan2(fabs(x.im), x.re), -copysign(parts::log_size(x) + parts::ln2<R>, x.im)};
    const Complex<R> below = sqrt(Complex<R>{1 - x.re, -x.im});
    const Complex<R> above = sqrt(Complex<R>{1 + x.re, x.im});
    return {2 * atan2(below.re, above.re), asinh(above.re * below.im - above.im * below.re)};
}

template <class R>
Complex<R> asinh(Complex<R> x) {
    return parts::swapped(asin(parts::swapped(x)));
}

template <class R>
Complex<R> acosh(Complex<R> x) {
    const Complex<R> turned = acos(x);
    return {fabs(turned.im), copysign(turned.re, x.im)};
}

template <class R>
Complex<R> atanh(Complex<R> x) {
    if (x.re == 0) return {x.re, atan(x.im)};
    if (const R size = hypot(x.re / 2, x.im / 2); parts::is_vast(x) && size == size) {
        return {parts::is_infinite(size) ? copysign(R{}, x.re) : x.re / size / size / 4,
                x.im != x.im ? x.im : copysign(acos(R{}), x.im)};
    }
    const R right = fabs(x.re);
    const R real = right == 1 && fabs(x.im) < 1 ? (log(hypot(R{2}, x.im)) - log(fabs(x.im))) / 2
                                                : log1p(4 * right / ((1 - right) * (1 - right) + x.im * x.im)) / 4;
    return {copysign(real, x.re), atan2(2 * x.im, (1 - right) * (1 + right) - x.im * x.im) / 2};
}

template <class R>
Complex<R> atan(Complex<R> x) {
    return parts::swapped(atanh(parts::swapped(x)));
}

}  // namespace culvert::scalar
