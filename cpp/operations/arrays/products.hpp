// Products of vectors, matrices and stacks of matrices, of any types.
#pragma once

#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

void matmul(Stream& stream, const Block& x, const Block& other, const Options& options, Result y);
void tensordot(Stream& stream, const Block& x, const Block& other, int count, const Options& options, Result y);
void vecdot(Stream& stream, const Block& x, const Block& other, int axis, const Options& options, Result y);

}  // namespace culvert::operations
