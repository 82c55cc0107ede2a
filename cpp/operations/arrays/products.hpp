// Products of vectors, matrices and stacks of matrices, of any types.
#pragma once

#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

/// Multiplies stacks of matrices, which repeat over the shape `stack`, into packed memory.
void multiply(Operation& op, const Block& x, const Block& other, const Shape& stack, const View& y);

void matmul(Stream& stream, const Block& x, const Block& other, const Options& options, Result y);
void tensordot(Stream& stream, const Block& x, const Block& other, int count, const Options& options, Result y);
void tensordot(Stream& stream, const Block& x, const Block& other, const Shape& axes, const Shape& other_axes,
               const Options& options, Result y);
void outer(Stream& stream, const Block& x, const Block& other, const Options& options, Result y);
void cross(Stream& stream, const Block& x, const Block& other, int axis, const Options& options, Result y);
void vecdot(Stream& stream, const Block& x, const Block& other, int axis, const Options& options, Result y);

}  // namespace culvert::operations
