// For the host compiler and NVRTC alike.
#pragma once

#include "base/numeric.hpp"

namespace culvert::primitives {

inline constexpr int radix = 256;

/// Maps the bits of an element to an unsigned number that sorts as the element should. So one sort serves all the types
/// of a size, in both directions, and it moves the elements' own bits.
template <class Key>
struct KeyOrder {
    [[nodiscard]] Key rank(Key bits) const {
        const auto size = static_cast<Key>(bits & ~sign);
        const auto real = static_cast<Key>(size > infinity ? ~Key{0} : (bits & sign) != 0 ? sign - size : sign + size);
        return static_cast<Key>((infinity != 0 ? real : bits ^ sign) ^ flip);
    }

    [[nodiscard]] int digit(Key bits, int place) const { return digit_of(rank(bits), place); }
    static int digit_of(Key rank, int place) { return static_cast<int>(rank >> 8 * place & 0xff); }

    Key sign;      // 0 for an unsigned integer.
    Key infinity;  // 0 for any integer.
    Key flip;      // All ones to sort downwards.
};

}  // namespace culvert::primitives
