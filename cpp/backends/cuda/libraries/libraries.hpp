#pragma once

#include <memory>

#include "loader/vendor_library.hpp"
#include "runtime/device.hpp"

namespace culvert::cuda {

std::unique_ptr<Extension> make_blas(Queue& queue);
std::unique_ptr<Extension> make_sparse(Queue& queue);
std::unique_ptr<Extension> make_solver(Queue& queue);
std::unique_ptr<Extension> make_random(Queue& queue);
std::unique_ptr<Extension> make_fft(Queue& queue);
std::unique_ptr<Extension> make_dnn(Queue& queue);

VendorLibrary& cudnn();

}  // namespace culvert::cuda
