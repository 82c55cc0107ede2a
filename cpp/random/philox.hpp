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

/// For a number of up to 2⁵³. The CPU's vectors convert only 32 bits at a time.
inline double to_double(uint64_t number) {
#ifdef __CUDACC_RTC__
    return static_cast<double>(number);
#else
    return static_cast<int32_t>(number >> 26) * 0x1p26 + static_cast<int32_t>(number & 0x3ffffff);
#endif
}

/// The random words of four neighbouring elements. An element has one word in each of 2³² planes, so it can draw as
/// many as it needs and still move the offset by one. cuRAND's sequence is plane 0.
struct Philox {
    static constexpr int rounds = 10;
    static constexpr uint32_t first_factor = 0xD2511F53;
    static constexpr uint32_t second_factor = 0xCD9E8D57;
    static constexpr uint32_t first_step = 0x9E3779B9;
    static constexpr uint32_t second_step = 0xBB67AE85;

    uint64_t seed;
    uint64_t group;  // The offset of the first element, over 4.

    [[nodiscard]] Four<uint32_t> words(uint32_t plane) const {
        auto c0 = static_cast<uint32_t>(group >> 16);
        auto c1 = static_cast<uint32_t>(group >> 48);
        auto c2 = static_cast<uint32_t>(group & 0xffff);
        uint32_t c3 = plane;
        auto k0 = static_cast<uint32_t>(seed);
        auto k1 = static_cast<uint32_t>(seed >> 32);
        for (int round = 0; round < rounds; ++round) {
            const uint64_t first = uint64_t{first_factor} * c0;
            const uint64_t second = uint64_t{second_factor} * c2;
            c0 = static_cast<uint32_t>(second >> 32) ^ c1 ^ k0;
            c2 = static_cast<uint32_t>(first >> 32) ^ c3 ^ k1;
            c1 = static_cast<uint32_t>(second);
            c3 = static_cast<uint32_t>(first);
            k0 += first_step;
            k1 += second_step;
        }
        return {{c0, c1, c2, c3}};
    }
};

/// The high halves are from a plane, and the low halves from the next.
template <class Source>
Four<uint64_t> long_words(const Source& source, uint32_t plane) {
    const Four<uint32_t> high = source.words(plane);
    const Four<uint32_t> low = source.words(plane + 1);
    Four<uint64_t> joined;
    for (int lane = 0; lane < 4; ++lane) joined.at[lane] = uint64_t{high.at[lane]} << 32 | low.at[lane];
    return joined;
}

/// On (0, 1]. A double takes two planes, and equals the float to rounding.
template <class R, class Source>
Four<R> uniform(const Source& source, uint32_t plane) {
    Four<R> values;
    if constexpr (is_same<R, float>) {
        const Four<uint32_t> bits = source.words(plane);
        for (int lane = 0; lane < 4; ++lane) values.at[lane] = static_cast<float>(bits.at[lane]) * 0x1p-32F + 0x1p-33F;
    } else {
        const Four<uint64_t> bits = long_words(source, plane);
        for (int lane = 0; lane < 4; ++lane) values.at[lane] = to_double((bits.at[lane] >> 11) + 1) * 0x1p-53;
    }
    return values;
}

}  // namespace culvert::random
