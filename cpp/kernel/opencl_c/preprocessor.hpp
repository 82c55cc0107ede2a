// NVRTC cannot give back a source with its macros expanded, and what a construct means may lie behind any macro.
#pragma once

#include "kernel/backend.hpp"
#include "kernel/opencl_c/lexer.hpp"

namespace culvert::kernel::opencl_c {

/// The tokens of a recipe after C's preprocessor, with OpenCL's macros and the recipe's -D, -U and -I flags.
Tokens preprocess(const Recipe& recipe, Texts& texts);

}  // namespace culvert::kernel::opencl_c
