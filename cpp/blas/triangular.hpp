// Products and solves with a triangular matrix.
#pragma once

#include "blas/triangle.hpp"
#include "handles/options.hpp"

namespace culvert::blas {

void trmv(Stream& stream, Part part, const Block& a, const Block& x);
void trsv(Stream& stream, Part part, const Block& a, const Options& options, const Block& x);
void trmm(Stream& stream, Side side, Part part, const Scalar& alpha, const Block& a, const Block& b);
void trsm(Stream& stream, Side side, Part part, const Scalar& alpha, const Block& a, const Options& options,
          const Block& b);

/// Waits, and refuses the diagonal of a triangular matrix if it holds a zero.
void require_no_zero(Operation& op, const View& diagonal);

}  // namespace culvert::blas
