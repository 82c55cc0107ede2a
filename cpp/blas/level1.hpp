#pragma once

#include "core/operation.hpp"

namespace culvert::blas {

void scal(Stream& stream, const Scalar& alpha, const Block& x);
void axpy(Stream& stream, const Scalar& alpha, const Block& x, const Block& y);

// A reduction leaves its value in `result`. With null, it waits and returns the value.
culvert_scalar dot(Stream& stream, const Block& x, const Block& y, const Block* result);
culvert_scalar nrm2(Stream& stream, const Block& x, const Block* result);

/// The Euclidean length of any vector, to a one-element view.
void nrm2(Operation& op, const View& x, const View& result);

}  // namespace culvert::blas
