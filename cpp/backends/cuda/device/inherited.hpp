// NVIDIA's driver does not work in the child of a process that has started it.
#pragma once

#include "runtime/device.hpp"

namespace culvert::cuda {

inline constexpr const char* why_inherited =
    "this process was forked after CUDA had started, and its driver cannot work in a child; fork before the first "
    "call, start a new program, or use cpu";

/// Call it once the driver has started.
void lose_in_children(const std::vector<std::shared_ptr<Device>>& devices);

bool is_inherited();

}  // namespace culvert::cuda
