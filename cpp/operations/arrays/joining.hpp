// Arrays that are copies of others, joined, turned or repeated.
#pragma once

#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

void concat(Stream& stream, std::vector<Block> arrays, int axis, const Options& options, Result y);
void stack(Stream& stream, std::vector<Block> arrays, int axis, const Options& options, Result y);

/// With no axes, in row-major order.
void roll(Stream& stream, const Block& x, const Shape& shifts, const Shape& axes, const Options& options, Result y);

void repeat(Stream& stream, const Block& x, const Block& counts, int axis, const Options& options, Result y);
void repeat(Stream& stream, const Block& x, int64_t count, int axis, const Options& options, Result y);
void tile(Stream& stream, Block x, Shape repetitions, const Options& options, Result y);

}  // namespace culvert::operations
