#pragma once

#include "blas/reduction.hpp"

namespace culvert::blas {

void scal(Stream& stream, const Scalar& alpha, const Block& x);
void axpy(Stream& stream, const Scalar& alpha, const Block& x, const Block& y);

culvert_scalar dot(Stream& stream, const Block& x, const Block& y, const Destination& result);
culvert_scalar nrm2(Stream& stream, const Block& x, const Destination& result);

/// The Euclidean length of any vector, to a one-element view.
void nrm2(Operation& op, const View& x, const View& result);

}  // namespace culvert::blas
