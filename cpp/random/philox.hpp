// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), with cuRAND's counters.
#pragma once

#include "base/numeric.hpp"

namespace culvert::random {

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.
/// Aligned so that one instruction can store it.
template <class T>
struct alignas(4 * sizeof(T) < 16 ? 4 * sizeof(T) : 16) Four {
    T at[4];
};
// NOLINTEND(modernize-avoid-c-arrays)

/// The random words of four neighbouring elements. An element has one word in each of 2³² planes, so it can draw as
/// many as it needs and still move the offset by one. cuRAND's sequence is plane 0.
struct Philox {
    uint64_t seed;
    uint64_t group;  // The offset of the first element, over 4.

    [[nodiscard]] Four<uint32_t> words(uint32_t plane) const {
        auto c0 = static_cast<uint32_t>(group >> 16);
        auto c1 = static_cast<uint32_t>(group >> 48);
        auto c2 = static_cast<uint32_t>(group & 0xffff);
        uint32_t c3 = plane;
        auto k0 = static_cast<uint32_t>(seed);
        auto k1 = static_cast<uint32_t>(seed >> 32);
        for (int round = 0; round < 10; ++round) {
            const uint64_t first = uint64_t{0xD2511F53} * c0;
            const uint64_t second = uint64_t{0xCD9E8D57} * c2;
            c0 = static_cast<uint32_t>(second >> 32) ^ c1 ^ k0;
            c2 = static_cast<uint32_t>(first >> 32) ^ c3 ^ k1;
            c1 = static_cast<uint32_t>(second);
            c3 = static_cast<uint32_t>(first);
            k0 += 0x9E3779B9;
            k1 += 0xBB67AE85;
        }
        return {{c0, c1, c2, c3}};
    }

    /// The high halves are from a plane, and the low halves from the next.
    [[nodiscard]] Four<uint64_t> long_words(uint32_t plane) const {
        const Four<uint32_t> high = words(plane);
        const Four<uint32_t> low = words(plane + 1);
        Four<uint64_t> joined;
        for (int lane = 0; lane < 4; ++lane) joined.at[lane] = uint64_t{high.at[lane]} << 32 | low.at[lane];
        return joined;
    }

    /// On (0, 1]. A double takes two planes, and equals the float to rounding.
    template <class R>
    [[nodiscard]] Four<R> uniform(uint32_t plane) const {
        Four<R> values;
        if constexpr (is_same<R, float>) {
            const Four<uint32_t> bits = words(plane);
            for (int lane = 0; lane < 4; ++lane)
                values.at[lane] = static_cast<float>(bits.at[lane]) * 0x1p-32F + 0x1p-33F;
        } else {
            const Four<uint64_t> bits = long_words(plane);
            for (int lane = 0; lane < 4; ++lane)
                values.at[lane] = static_cast<double>((bits.at[lane] >> 11) + 1) * 0x1p-53;
        }
        return values;
    }
};

}  // namespace culvert::random
