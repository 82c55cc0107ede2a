// CUDA's own description of a device, for code that sees no vendor header.
#pragma once

#include "runtime/device.hpp"

namespace culvert::cuda {

/// The attribute with a cudaDeviceAttr number. The device is one of this back end's.
int64_t attribute_of(const Device& device, int32_t number);

}  // namespace culvert::cuda
