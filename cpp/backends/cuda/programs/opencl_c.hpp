// A user's OpenCL C on its way through NVRTC.
#pragma once

#include "backends/cuda/programs/user_code.hpp"
#include "kernel/opencl_c/translation.hpp"

namespace culvert::cuda {

class TranslatedProgram {
public:
    explicit TranslatedProgram(const kernel::Recipe& recipe);

    [[nodiscard]] Image compile(int capability) const;

    /// It decides the image, with the signatures that compile gives it.
    Compilation::Request request;

private:
    std::vector<kernel::opencl_c::KernelOutline> kernels_;
};

}  // namespace culvert::cuda
