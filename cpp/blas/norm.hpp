#pragma once

#include <culvert/blas.h>

#include "blas/reduction.hpp"

namespace culvert::blas {

void require_norm(culvert_norm kind);

culvert_scalar norm(Stream& stream, const Block& a, culvert_norm kind, const Destination& result);

/// A norm of a vector or a matrix, to a view with no axes.
void norm(Operation& op, const View& a, culvert_norm kind, const View& result);

}  // namespace culvert::blas
