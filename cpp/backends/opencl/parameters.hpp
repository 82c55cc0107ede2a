#pragma once

#include "backends/opencl/driver.hpp"
#include "kernel/backend.hpp"

namespace culvert::opencl {

/// The kernels of a program that was compiled from a recipe, as one source with some flags, with their parameters.
std::vector<kernel::Listing> list_kernels(Driver& driver, cl_program program, const kernel::Recipe& recipe,
                                          const std::string& source, const std::string& flags);

}  // namespace culvert::opencl
