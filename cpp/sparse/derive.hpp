// Sparse matrices made on the device from other matrices. Each waits, because its size depends on the data.
#pragma once

#include "sparse/algebra.hpp"

namespace culvert::sparse {

Csr from_dense(Stream& stream, const Block& dense);
Csr add(Stream& stream, const Scalar& alpha, const Csr& a, const Scalar& beta, const Csr& b);
Csr multiply(Stream& stream, const Csr& a, const Csr& b);
Csr transpose(Stream& stream, const Csr& a, bool conjugated);

/// For matrices that are declared and checked.
Csr multiply(Operation& op, const Csr& a, const Csr& b);

/// A form of a matrix, which shares with it whatever is unchanged. It waits only to transpose.
Csr in_form(Operation& op, const Csr& a, Form form);

}  // namespace culvert::sparse
