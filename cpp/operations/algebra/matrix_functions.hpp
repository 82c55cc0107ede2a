// What follows from the decompositions of a matrix, or of each of a stack.
#pragma once

#include <culvert/linalg.h>

#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

void pinv(Stream& stream, const Block& a, const Options& options, Result y);
void matrix_rank(Stream& stream, const Block& a, const Options& options, Result y);
void matrix_power(Stream& stream, Block a, int64_t exponent, const Options& options, Result y);

/// The singular values, in an operation of their own.
Block singular_values(Stream& stream, const Block& a);

}  // namespace culvert::operations
