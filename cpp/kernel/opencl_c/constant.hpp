#pragma once

#include "kernel/opencl_c/lexer.hpp"

namespace culvert::kernel::opencl_c {

/// The value of an expression of integer literals, by the rules of #if. A fault with no token of its own is at `at`.
int64_t evaluate_constant(std::span<const Token> tokens, const Token& at);

}  // namespace culvert::kernel::opencl_c
