#pragma once

#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

void quantile(Stream& stream, const Block& x, double q, const Shape& axes, const Options& options, Result y);

void cov(Stream& stream, const Block& x, const Options& options, Result y);

/// `weights` may be null.
void bincount(Stream& stream, const Block& x, const Block* weights, int64_t least_bins, const Options& options,
              Result y);

void histogram(Stream& stream, const Block& x, int64_t bins, double low, double high, const Options& options, Result y);

}  // namespace culvert::operations
