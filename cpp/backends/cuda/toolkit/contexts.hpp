// Which device each of the driver's contexts belongs to, so that a failed call can tell which one is lost.
#pragma once

#include "backends/cuda/toolkit/vendor.hpp"
#include "runtime/device.hpp"

namespace culvert::cuda {

void note_context(CUcontext context, const Device& device);

/// The device whose context is current on this thread, or null.
const Device* entered_device();

}  // namespace culvert::cuda
