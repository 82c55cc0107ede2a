// Whether an array suits the vectors or structs that a kernel's pointer reads it as.
#pragma once

#include "kernel/signature.hpp"
#include "view/view.hpp"

namespace culvert::kernel {

/// Gives a pointer to vectors its layout, unless the compiler has, and takes away that of a pointer to plain numbers.
void settle_pointee(Parameter& parameter, bool opencl_vectors);

/// The parameter has a layout, and the array is contiguous.
void require_whole_pointees(const Parameter& parameter, const View& array, const std::string& label);

}  // namespace culvert::kernel
