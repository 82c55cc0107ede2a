// Stockham's transform of a length with only small prime factors. It does several lines at once, one in each lane of
// the processor's vectors.
#pragma once

#include <array>
#include <bit>
#include <numbers>
#include <span>
#include <vector>

#include "base/numeric.hpp"
#include "base/vectorised.hpp"

namespace culvert::cpu {

/// The powers of exp(-2πi/n), each as the product of entries from two short tables.
class Roots {
public:
    explicit Roots(int64_t n) : bits_(static_cast<int>(std::bit_width(static_cast<uint64_t>(n)) + 1) / 2) {
        for (int64_t k = 0; k < int64_t{1} << bits_; ++k) fine_.push_back(exactly(k % n, n));
        for (int64_t k = 0; k < n; k += int64_t{1} << bits_) coarse_.push_back(exactly(k, n));
    }

    /// The power is less than n.
    Complex<double> operator[](int64_t power) const {
        return coarse_[power >> bits_] * fine_[power & ((int64_t{1} << bits_) - 1)];
    }

private:
    // Whole quarter turns are taken off first, so that they are exact.
    static Complex<double> exactly(int64_t k, int64_t n) {
        const int64_t quarters = (8 * k + n) / (2 * n);
        const double angle =
            std::numbers::pi / 2 * (static_cast<double>(4 * k - quarters * n) / static_cast<double>(n));
        Complex<double> root{std::cos(angle), -std::sin(angle)};
        for (int64_t turn = 0; turn < quarters; ++turn) root = {root.im, -root.re};
        return root;
    }

    int bits_;
    std::vector<Complex<double>> fine_;
    std::vector<Complex<double>> coarse_;
};

inline constexpr std::array<int, 7> radices{4, 2, 3, 5, 7, 11, 13};

inline bool is_smooth(int64_t n) {
    for (const int radix : radices) {
        while (n % radix == 0) n /= radix;
    }
    return n == 1;
}

/// The same element of several lines.
template <class R>
struct alignas(64) Lanes {
    static constexpr int count = 32 / sizeof(R);

    std::array<R, count> re;
    std::array<R, count> im;
};

template <class R>
class Butterflies {
public:
    explicit Butterflies(int64_t n) : roots_(n) {
        const Roots roots(n);
        for (int64_t k = 0; k < n; ++k) roots_[k] = convert<Complex<R>>(roots[k]);
    }

    /// Goes forwards, and gives whichever of the two arrays then holds the result.
    Lanes<R>* run(Lanes<R>* x, Lanes<R>* spare) const {
        int64_t done = 1;
        [&]<size_t... I>(std::index_sequence<I...>) {
            (passes<radices[I]>(x, spare, done), ...);
        }(std::make_index_sequence<radices.size()>());
        return x;
    }

private:
    using C = Complex<R>;

    template <int Radix>
    void passes(Lanes<R>*& x, Lanes<R>*& y, int64_t& done) const {
        for (; std::ssize(roots_) / done % Radix == 0; done *= Radix) {
            vectorised<Radix <= 5>([=, this] { pass<Radix>(x, y, done); });
            std::swap(x, y);
        }
    }

    template <int Radix>
    void pass(const Lanes<R>* __restrict x, Lanes<R>* __restrict y, int64_t done) const {
        const int64_t part = std::ssize(roots_) / Radix;
        std::array<C, Radix> units{};
        for (int k = 0; k < Radix; ++k) units[k] = roots_[k * part];
        for (int64_t start = 0; start < part; start += done) {
            std::array<C, Radix> turns{};
            for (int k = 0; k < Radix; ++k) turns[k] = roots_[k * start];
            for (int64_t q = 0; q < done; ++q) {
                std::array<Lanes<R>, Radix> made;  // NOLINT(*-member-init)
                const Lanes<R>* from = x + start + q;
#pragma GCC unroll 1
                for (int lane = 0; lane < Lanes<R>::count; ++lane) {
                    std::array<C, Radix> a;  // NOLINT(*-member-init)
#pragma GCC unroll 13
                    for (int k = 0; k < Radix; ++k) a[k] = {from[k * part].re[lane], from[k * part].im[lane]};
                    a = butterfly<Radix>(a, units);
#pragma GCC unroll 13
                    for (int k = 0; k < Radix; ++k) {
                        const C turned = k == 0 ? a[k] : a[k] * turns[k];
                        made[k].re[lane] = turned.re;
                        made[k].im[lane] = turned.im;
                    }
                }
                for (int k = 0; k < Radix; ++k) y[Radix * start + k * done + q] = made[k];
            }
        }
    }

    template <int Radix>
    [[gnu::always_inline]] static std::array<C, Radix> butterfly(const std::array<C, Radix>& a,
                                                                 const std::array<C, Radix>& units) {
        if constexpr (Radix == 2) {
            return {a[0] + a[1], a[0] - a[1]};
        } else if constexpr (Radix == 4) {
            const C across{a[1].im - a[3].im, a[3].re - a[1].re};
            return {(a[0] + a[2]) + (a[1] + a[3]), (a[0] - a[2]) + across, (a[0] + a[2]) - (a[1] + a[3]),
                    (a[0] - a[2]) - across};
        } else {
            // Outputs k and Radix - k share their cosines' part, and have their sines' with opposite signs.
            std::array<C, Radix> made{a[0]};
#pragma GCC unroll 6
            for (int k = 1; k <= Radix / 2; ++k) {
                C even = a[0];
                C odd{};
#pragma GCC unroll 6
                for (int j = 1; j <= Radix / 2; ++j) {
                    even += (a[j] + a[Radix - j]) * units[j * k % Radix].re;
                    odd += (a[j] - a[Radix - j]) * units[j * k % Radix].im;
                }
                made[0] += a[k] + a[Radix - k];
                made[k] = {even.re - odd.im, even.im + odd.re};
                made[Radix - k] = {even.re + odd.im, even.im - odd.re};
            }
            return made;
        }
    }

    std::vector<C> roots_;
};

}  // namespace culvert::cpu
