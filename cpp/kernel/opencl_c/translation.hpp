// OpenCL C as CUDA C++, for the prelude in backends/cuda/kernels/opencl_c.cuh. A construct either keeps the meaning
// that OpenCL gives it, or fails the build by name.
#pragma once

#include "kernel/backend.hpp"

namespace culvert::kernel::opencl_c {

/// A number or a vector somewhere within a struct.
struct Member {
    std::string path;  // From the struct to one scalar of it, such as ".corners[0].x".
    std::string type;
};

struct KernelParameter {
    std::string qualifiers;  // Like the type, as a signature has them.
    std::string type;
    bool pointer = false;
    bool sizeless = false;  // It points to void, or to a struct that is only declared.
    // The name in built_in::program of what it points to, if only the compiler knows how that is laid out.
    std::string target;
    std::vector<Member> members;
};

struct KernelOutline {
    std::string name;
    std::string symbol;
    std::vector<KernelParameter> parameters;
};

struct Translation {
    std::string source;
    std::vector<KernelOutline> kernels;
};

/// A source that is malformed, or has what cuda devices lack, is CULVERT_BUILD_FAILED, with the log.
Translation translate(const Recipe& recipe);

/// The kernels of a source for a driver, which may hold more than can be translated. It lists those that it can reach.
std::vector<KernelOutline> outline(const Recipe& recipe);

/// Whether a cubin or PTX came from a translation, so that its vectors are laid out as OpenCL's.
bool is_translated(std::string_view binary);

/// The block that the source of a kernel in such a binary requires, or zeros.
Extents required_block(std::string_view binary, std::string_view symbol);

}  // namespace culvert::kernel::opencl_c
