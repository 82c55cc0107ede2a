// For a library that ends the process when it cannot map memory: Culvert maps it first, and so meets the limit itself.
#pragma once

#include <cstdint>

#include "os/linkage.hpp"

namespace culvert::spare_mappings {

/// The most that can be added.
inline constexpr int most = 16;

/// Maps one more, or returns false. All have the same size. One thread at a time may call it.
bool add(int64_t bytes) noexcept;

/// From now on a library that maps anonymous memory gets a spare, while there is one that is large enough.
void serve(const Linkage& library) noexcept;

}  // namespace culvert::spare_mappings
