// Extending, interpolating and convolving sequences.
#pragma once

#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

void pad(Stream& stream, const Block& x, const Shape& before, const Shape& after, const Options& options, Result y);
void interp(Stream& stream, const Block& x, const Block& points, const Block& values, const Options& options, Result y);
void convolve(Stream& stream, const Block& x, const Block& weights, int32_t extent, const Options& options, Result y);

}  // namespace culvert::operations
