// The cpu back end. Its work is done, on the calling thread and the worker pool, by the time that it is queued.
#pragma once

#include <memory>

#include "loader/vendor_library.hpp"
#include "runtime/device.hpp"

namespace culvert::cpu {

/// It has no compiler for users' kernels, and so is given another back end's.
void register_backend(std::unique_ptr<Extension> (*make_kernels)(Queue&));

std::unique_ptr<Extension> make_blas(Queue& queue);
std::unique_ptr<Extension> make_sparse(Queue& queue);
std::unique_ptr<Extension> make_solver(Queue& queue);
std::unique_ptr<Extension> make_fft(Queue& queue);
std::unique_ptr<Extension> make_dnn(Queue& queue);

VendorLibrary& onednn();

}  // namespace culvert::cpu
