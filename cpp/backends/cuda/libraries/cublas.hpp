#pragma once

#include "backends/cuda/device/queue.hpp"
#include "runtime/operation.hpp"

namespace culvert::cuda {

// The forms of a routine whose names differ only in the type's letter.
#define CUBLAS(T, name) form<T>(CUDA(cublasS##name), CUDA(cublasD##name), CUDA(cublasC##name), CUDA(cublasZ##name))

}  // namespace culvert::cuda
