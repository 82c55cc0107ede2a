// The norms of vectors along any axes, and of each matrix of a stack.
#pragma once

#include <culvert/linalg.h>

#include "handles/options.hpp"
#include "operations/operand.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

void vector_norm(Stream& stream, const Operand& x, double order, const Shape& axes, const Options& options, Result y);
void matrix_norm(Stream& stream, const Block& a, culvert_matrix_norm kind, const Options& options, Result y);

}  // namespace culvert::operations
