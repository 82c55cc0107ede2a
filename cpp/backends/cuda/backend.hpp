// The cuda back end. It drives the GPU through the driver API, in each device's primary context.
#pragma once

#include <memory>

#include "core/device.hpp"
#include "core/loader.hpp"

namespace culvert::cuda {

void register_backend();

std::unique_ptr<Extension> make_blas(Queue& queue);
std::unique_ptr<Extension> make_sparse(Queue& queue);
std::unique_ptr<Extension> make_solver(Queue& queue);
std::unique_ptr<Extension> make_random(Queue& queue);
std::unique_ptr<Extension> make_kernels(Queue& queue);
std::unique_ptr<Extension> make_dnn(Queue& queue);

VendorLibrary& cudnn();

}  // namespace culvert::cuda
