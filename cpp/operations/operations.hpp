// The operations on arrays. Each has a source file of its name.
#pragma once

#include <culvert/map.h>

#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

void take(Stream& stream, const Block& x, const Block& indices, int axis, const Options& options, Result y);
void arange(Stream& stream, Type type, const Shape& shape, const Options& options, Result y);
void cumsum(Stream& stream, const Block& x, int axis, const Options& options, Result y);
void top_k(Stream& stream, const Block& x, int64_t k, int axis, const Options& options, Result values, Result indices);

}  // namespace culvert::operations
