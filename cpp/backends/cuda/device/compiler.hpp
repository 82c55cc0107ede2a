#pragma once

#include <functional>
#include <map>

#include "backends/cuda/toolkit/nvrtc.hpp"
#include "backends/cuda/toolkit/resources.hpp"

namespace culvert::cuda {

/// Compiles Culvert's own kernels for a device, each once, unless the cache on disk has them.
class Compiler {
public:
    explicit Compiler(CudaDevice& device) : device_(device) {}

    /// The function named `entry` in a source. Every function in it is device code, with no need to say so. The key
    /// stands for the source, which is made only if the kernel is new. If it `contracts`, `a * b + c` may be rounded
    /// once.
    CUfunction kernel(std::string_view key, const std::function<std::string()>& source, bool contracts = true);

    /// Ten times the major part, plus the minor part.
    [[nodiscard]] int capability() const;

    /// What, beside its source, decides a kernel.
    [[nodiscard]] std::string identity() const;

private:
    struct Slot {
        std::mutex building;
        CUfunction function = nullptr;
    };

    [[nodiscard]] std::string compile(const std::string& source, bool contracts) const;

    CudaDevice& device_;
    std::mutex mutex_;
    std::map<std::string, Slot, std::less<>> kernels_;
};

}  // namespace culvert::cuda
