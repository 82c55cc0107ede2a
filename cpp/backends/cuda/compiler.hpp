#pragma once

#include <functional>
#include <map>
#include <span>

#include "backends/cuda/resources.hpp"

namespace culvert::cuda {

struct Header {
    const char* name;
    const char* text;
};

/// The headers that Culvert's kernels include. The build embeds them.
std::span<const Header> embedded_headers();

/// Compiles a device's kernels with NVRTC, each once.
class Compiler {
public:
    explicit Compiler(CudaDevice& device) : device_(device) {}

    /// The function named `entry` in a source. Every function in it is device code, with no need to say so. The key
    /// stands for the source, which is made only if the kernel is new.
    CUfunction kernel(std::string_view key, const std::function<std::string()>& source);

    /// Ten times the major part, plus the minor part.
    [[nodiscard]] int capability() const;

private:
    struct Slot {
        std::mutex building;
        CUfunction function = nullptr;
    };

    [[nodiscard]] std::string compile(const std::string& source) const;

    CudaDevice& device_;
    std::mutex mutex_;
    std::map<std::string, Slot, std::less<>> kernels_;
};

}  // namespace culvert::cuda
