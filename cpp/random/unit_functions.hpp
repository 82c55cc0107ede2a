// The two functions of Box and Muller's transform, for numbers in (0, 1]. The CPU's are series with no branch, which
// run in its vectors and give the same bits on every processor.
#pragma once

#include "base/numeric.hpp"

namespace culvert::random {

inline constexpr double whole_turn = 6.283185307179586;

#ifdef __CUDACC_RTC__
template <class R>
R log_of_share(R share) {
    return log(share);
}

/// The point at a share of a whole turn.
template <class R>
Complex<R> on_circle(R share) {
    Complex<R> unit;
    if constexpr (is_same<R, double>) {
        sincospi(2 * share, &unit.im, &unit.re);
    } else {
        sincos(static_cast<R>(whole_turn) * share, &unit.im, &unit.re);
    }
    return unit;
}
#else
/// 1 + x ratio(1) (1 + x ratio(2) (…)), with so many ratios.
template <int Terms, int First = 1, class R, class F>
R series(R x, F ratio) {
    if constexpr (First > Terms) {
        return 1;
    } else {
        return 1 + x * static_cast<R>(ratio(First)) * series<Terms, First + 1>(x, ratio);
    }
}

template <class R>
R log_of_share(R share) {
    using Word = std::conditional_t<is_same<R, float>, int32_t, uint64_t>;
    constexpr int digits = is_same<R, float> ? 23 : 52;
    // The share is a number from √½ to √2, halved so many times.
    const Word halvings = (same_bits<Word>(static_cast<R>(1.4142135623730951)) - same_bits<Word>(share)) >> digits;
    const R rest = same_bits<R>(same_bits<Word>(share) + (halvings << digits));
    const R s = (rest - 1) / (rest + 1);
    return 2 * s * series<digits / 5>(s * s, [](int k) { return (2.0 * k - 1) / (2 * k + 1); }) -
           static_cast<R>(static_cast<int32_t>(halvings)) * static_cast<R>(0.6931471805599453);
}

template <class R>
Complex<R> on_circle(R share) {
    constexpr int terms = is_same<R, float> ? 4 : 8;
    const auto quarters = static_cast<R>(static_cast<int32_t>(4 * share + R{0.5}));
    // A float's whole angle is rounded first, as on a GPU. Its quarter turns come off in two parts, of which one is
    // exact.
    const R angle = is_same<R, double> ? (share - quarters / 4) * static_cast<R>(whole_turn)
                                       : share * static_cast<R>(whole_turn) - quarters * R{1.5703125} -
                                             quarters * static_cast<R>(whole_turn / 4 - 1.5703125);
    const R cosine = series<terms>(angle * angle, [](int k) { return -0.5 / (k * (2 * k - 1)); });
    const R sine = angle * series<terms>(angle * angle, [](int k) { return -0.5 / (k * (2 * k + 1)); });
    const R along = fabs(quarters - 2) - 1;
    const R across = (2 - quarters) * (1 - fabs(along));
    return {cosine * along - sine * across, sine * along + cosine * across};
}
#endif

}  // namespace culvert::random
