// What the whole process has done, for its metrics. Each device counts its own memory and transfers.
#pragma once

#include <atomic>
#include <cstdint>

namespace culvert::counters {

inline std::atomic<int64_t> compiles = 0;
inline std::atomic<int64_t> compile_nanoseconds = 0;
inline std::atomic<int64_t> errors = 0;

}  // namespace culvert::counters
