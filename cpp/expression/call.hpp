// A user's lambda within an expression. Only the back ends that generate kernels can run one.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "view/scalar.hpp"

namespace culvert {

/// A function of numbers, in text that is both CUDA C++ and OpenCL C once `callee_prelude` has been included.
struct Callee {
    std::string name;  // No other definition has it.
    std::string definition;
    int operands;  // One or two. Its captures follow them.
    Type result;
};

inline constexpr const char* callee_prelude = "lambda/prelude.cl";

struct Call {
    struct Capture {
        Element value;
        Type type;  // A computing type.
    };

    std::shared_ptr<const Callee> callee;
    std::vector<Capture> captures;
};

}  // namespace culvert
