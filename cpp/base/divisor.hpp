// For the host compiler and NVRTC alike.
#pragma once

#include "base/numeric.hpp"

namespace culvert {

/// Divides numbers below 2³¹ by a multiplication and a shift, which is several times as fast.
struct Divisor {
    static Divisor of(int64_t value) {
        int shift = 31;
        while (int64_t{1} << (shift - 31) < value) ++shift;
        return {static_cast<int>(value), shift, static_cast<uint32_t>(divide_up(int64_t{1} << shift, value))};
    }

    [[nodiscard]] int into(int number) const {
        return static_cast<int>(uint64_t{static_cast<uint32_t>(number)} * multiplier >> shift);
    }

    /// Divides a number in place, and returns the remainder.
    int take(int& number) const {
        const int whole = number;
        number = into(whole);
        return whole - number * value;
    }

    int value;
    int shift;
    uint32_t multiplier;
};

}  // namespace culvert
