#pragma once

#include <memory>

#include "runtime/device.hpp"

namespace culvert::cuda {

std::unique_ptr<Extension> make_kernels(Queue& queue);

}  // namespace culvert::cuda
