#pragma once

#include "blas/reduction.hpp"
#include "runtime/result.hpp"

namespace culvert::blas {

void scal(Stream& stream, const Scalar& alpha, const Block& x);
void axpy(Stream& stream, const Scalar& alpha, const Block& x, const Block& y);
void swap(Stream& stream, const Block& x, const Block& y);
void rot(Stream& stream, const Scalar& c, const Scalar& s, const Block& x, const Block& y);

/// c = alpha a + beta b.
void geam(Stream& stream, const Scalar& alpha, const Block& a, const Scalar& beta, const Block& b, Result c);

enum class Extreme : int8_t { largest = 1, smallest = -1 };

culvert_scalar asum(Stream& stream, const Block& x, const Destination& result);
culvert_scalar find(Stream& stream, Extreme extreme, const Block& x, const Destination& result);
culvert_scalar dot(Stream& stream, const Block& x, const Block& y, const Destination& result);
culvert_scalar nrm2(Stream& stream, const Block& x, const Destination& result);

/// The sum of the products of two vectors, to a one-element view of the type of their sums.
void dot(Operation& op, const View& x, const View& y, const View& target);

/// The Euclidean length of any vector, to a one-element view.
void nrm2(Operation& op, const View& x, const View& result);

}  // namespace culvert::blas
