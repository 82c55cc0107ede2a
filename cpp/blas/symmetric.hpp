// Products in which one triangle stands for a symmetric or Hermitian matrix.
#pragma once

#include "blas/triangle.hpp"

namespace culvert::blas {

void symv(Stream& stream, Symmetry symmetry, Triangle triangle, const Scalar& alpha, const Block& a, const Block& x,
          const Scalar& beta, const Block& y);
void symm(Stream& stream, Symmetry symmetry, Side side, Triangle triangle, const Scalar& alpha, const Block& a,
          const Block& b, const Scalar& beta, const Block& c);
void syrk(Stream& stream, Symmetry symmetry, Triangle triangle, const Scalar& alpha, const Block& a, const Scalar& beta,
          const Block& c);

}  // namespace culvert::blas
