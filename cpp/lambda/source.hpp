// The kernels around a lambda's statements.
#pragma once

#include <culvert/kernel.h>

#include "expression/call.hpp"
#include "lambda/proofs.hpp"

namespace culvert::lambda {

/// The most threads of a block, unless the lambda has groups.
inline constexpr int usual_block = 256;

/// OpenCL has no lanes, so there each thread of a reduction leaves its total in shared memory.
constexpr int reducing_block(culvert_language language) { return language == CULVERT_LANGUAGE_CUDA ? usual_block : 64; }

struct KernelText {
    std::string code;
    bool can_fail;
    std::vector<int64_t> sizes;  // Of each slot, or 0 for one that it does not take.
};

KernelText kernel_text(const Program& program, const Signature& signature, const Assumptions& assumptions,
                       culvert_language language, const std::string& name);

struct Fusion {
    std::shared_ptr<const Callee> callee;
    std::vector<int> captures;
};

/// A map as a function for formulas, unless it needs views or can fail.
std::optional<Fusion> fusion_of(const Program& program, const Signature& signature, const Assumptions& assumptions);

}  // namespace culvert::lambda
