#pragma once

#include "blas/backend.hpp"
#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::blas {

/// From options that may have no other key.
Precision precision_of(const Options& options);

/// c = a b, all in one 16-bit type, with the sums in float32. None is empty, and `c` overlaps neither.
void gemm_rounded(Operation& op, const View& a, const View& b, const View& c);

void gemm(Stream& stream, const Scalar& alpha, const Block& a, const Block& b, const Scalar& beta,
          const Options& options, Result c);

using List = std::span<const Block>;

void gemm_lists(Stream& stream, const Scalar& alpha, List a, List b, const Scalar& beta, const Options& options,
                List c);

/// c = alpha a b + beta c, for checked matrices in any layout, or batches of them along a last axis.
void gemm(Operation& op, const Coefficient& alpha, const View& a, const View& b, const Coefficient& beta, const View& c,
          Precision precision = Precision::full);

/// c = a b.
inline void gemm(Operation& op, const View& a, const View& b, const View& c) {
    gemm(op, Coefficient::of(c.type, 1), a, b, Coefficient::of(c.type, 0), c);
}

}  // namespace culvert::blas
