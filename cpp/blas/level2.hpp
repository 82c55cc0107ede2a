#pragma once

#include "runtime/operation.hpp"

namespace culvert::blas {

Block gemv(Stream& stream, const Block& a, const Block& x);
void gemv(Stream& stream, const Scalar& alpha, const Block& a, const Block& x, const Scalar& beta, const Block& y);
void ger(Stream& stream, const Scalar& alpha, const Block& x, const Block& y, const Block& a);

/// c -= a b, where `a` fits Matrix and the others are column-major. Any of them may be empty.
void subtract_product(Operation& op, const View& a, const View& b, const View& c);

}  // namespace culvert::blas
