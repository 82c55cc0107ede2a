// Level 1 for vectors so short that the launch is all of the time. cuBLAS adds a tenth to a launch, and takes two for
// a dot product.
#pragma once

#include "backends/cuda/device/queue.hpp"

namespace culvert::cuda {

class ShortVectors {
public:
    explicit ShortVectors(CudaQueue& queue) : queue_(queue) {}

    static bool suits(const Coefficient& alpha, const View& x) {
        return alpha.on_device == nullptr && x.shape[0] > 0 && x.shape[0] <= 262144;
    }

    static bool suits_dot(const View& x) { return x.shape[0] <= 16384; }

    void scal(const Coefficient& alpha, const View& x);
    void axpy(const Coefficient& alpha, const View& x, const View& y);
    void dot(const View& x, const View& y, const View& result);

private:
    enum Routine : uint8_t { scal_routine, axpy_routine, dot_routine, routines };

    CUfunction kernel(Routine routine, Type type);

    CudaQueue& queue_;

    // For each of the four types from float32 on. Asking the compiler each time would undo the gain.
    std::array<std::array<CUfunction, 4>, routines> kernels_{};
};

}  // namespace culvert::cuda
