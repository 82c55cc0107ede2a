#pragma once

#include "backends/cuda/toolkit/vendor.hpp"

namespace culvert::cuda {

/// Lets this thread allocate, free and wait for a while, which would otherwise break a capture that the program has
/// open on any thread.
class Relaxed {
public:
    Relaxed() : exchanged_(CUDA(cuThreadExchangeStreamCaptureMode).attempt(&mode_) == CUDA_SUCCESS) {}
    Relaxed(const Relaxed&) = delete;
    Relaxed& operator=(const Relaxed&) = delete;

    ~Relaxed() {
        if (exchanged_) quietly([&] { CUDA(cuThreadExchangeStreamCaptureMode).attempt(&mode_); });
    }

private:
    CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
    bool exchanged_;
};

}  // namespace culvert::cuda
