// How work on a device reports a value that has no right answer, for the host compiler and NVRTC alike.
#pragma once

#include "base/numeric.hpp"

namespace culvert {

enum class Fault : uint8_t {
    none,
    division_by_zero,
    quotient_overflow,
    power_overflow,
    negative_shift,
    outside_uint64,
    result_too_large,
    stray_index,  // Its detail is the index.
    lambda,       // The rest of the alarm has its report, which runtime/fault_sites.hpp reads.
};

/// The number of those that a formula can have.
inline constexpr int fault_count = static_cast<int>(Fault::lambda);

inline constexpr int alarm_words = 32;

/// A detail beyond this in size is reported as this.
inline constexpr int64_t largest_detail = (int64_t{1} << 55) - 1;

/// A report is an alarm's first word, so that threads which race to sound it leave one whole report.
constexpr int64_t alarm_word(Fault fault, int64_t detail = 0) {
    const int64_t kept = detail > largest_detail ? largest_detail : detail < -largest_detail ? -largest_detail : detail;
    return kept * 256 + static_cast<int64_t>(fault);
}

/// Reports a fault, unless earlier work already has. The work goes on, and must stay inside its arrays.
inline void sound(int64_t* alarm, Fault fault, int64_t detail = 0) {
#ifdef __CUDACC_RTC__
    if (*alarm == 0) *alarm = alarm_word(fault, detail);
#else
    if (__atomic_load_n(alarm, __ATOMIC_RELAXED) == 0)
        __atomic_store_n(alarm, alarm_word(fault, detail), __ATOMIC_RELAXED);
#endif
}

}  // namespace culvert
