#pragma once

#include <culvert/blas.h>

#include "core/operation.hpp"

namespace culvert::blas {

void require_norm(culvert_norm kind);

/// Leaves the norm in `result`. With null, it waits and returns the norm.
culvert_scalar norm(Stream& stream, const Block& a, culvert_norm kind, const Block* result);

/// A norm of a vector or a matrix, to a view with no axes.
void norm(Operation& op, const View& a, culvert_norm kind, const View& result);

}  // namespace culvert::blas
