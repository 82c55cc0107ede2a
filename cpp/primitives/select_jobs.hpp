#pragma once

#include "primitives/folded.hpp"
#include "primitives/scan_jobs.hpp"

namespace culvert::primitives {

inline constexpr const char* select_jobs = "primitives/select_jobs.hpp";

/// The source of a scan that counts flags. T only moves bits, and with no `x` it is a position.
template <class T>
struct KeepFlagged {
    static constexpr const char* header = select_jobs;
    using Total = int64_t;
    const uint8_t* flags;
    const T* x;
    T* y;
    int64_t room;  // The host may have changed the flags in mapped memory since they were counted.

    [[nodiscard]] int64_t load(Spot spot) const { return flags[spot.item] != 0 ? 1 : 0; }

    void store(Spot spot, int64_t count) const {
        if (flags[spot.item] == 0 || count == 0 || count > room) return;
        y[count - 1] = x != nullptr ? x[spot.item] : convert<T>(spot.item);
    }
};

/// An item is an output.
template <class T>
struct Gather {
    static constexpr const char* header = select_jobs;
    const T* x;
    Pointing from;
    T* y;

    void operator()(int64_t item) const {
        const int64_t source = from(item);
        y[item] = source >= 0 ? x[source] : T{};
    }
};

}  // namespace culvert::primitives
