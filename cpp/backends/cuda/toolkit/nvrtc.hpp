#pragma once

#include "backends/cuda/toolkit/vendor.hpp"
#include "base/embedded.hpp"

namespace culvert::cuda {

/// One run of NVRTC.
class Compilation {
public:
    struct Request {
        std::string name;
        std::string source;
        std::vector<Header> headers;
        std::vector<std::string> flags;
        std::vector<std::string> expressions;  // Names to find the symbols of.
    };

    /// For a device of a compute capability. A source that does not compile is CULVERT_BUILD_FAILED, with the log.
    Compilation(const Request& request, int capability);

    /// What, beside a request, decides the result.
    static std::string identity(int capability);

    [[nodiscard]] std::string log() const;
    [[nodiscard]] std::string ptx() const;

    /// Machine code where possible, because a driver older than NVRTC refuses its PTX.
    [[nodiscard]] std::string binary() const;

    [[nodiscard]] std::string symbol(const std::string& expression) const;

private:
    struct Destroy {
        static void attempt(nvrtcProgram program) { CUDA(nvrtcDestroyProgram).attempt(&program); }
    };

    Owned<nvrtcProgram, Destroy{}> program_;
};

}  // namespace culvert::cuda
