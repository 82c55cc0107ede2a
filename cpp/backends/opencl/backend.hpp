// The opencl back end, and the OpenCL C kernels of the cpu one. OpenCL is loaded only when one of these is asked for.
#pragma once

#include <culvert/platform.h>

#include "runtime/device.hpp"

namespace culvert::opencl {

void register_backend();

std::unique_ptr<Extension> make_kernels(Queue& queue);

/// For the cpu back end: they run in its memory, through a driver for the CPU.
std::unique_ptr<Extension> make_host_kernels(Queue& queue);

int64_t platform_count();
std::string platform_text(int64_t platform, culvert_platform_key key);
std::vector<Device*> platform_devices(int64_t platform);

}  // namespace culvert::opencl
