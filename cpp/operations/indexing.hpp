// Reading and writing the elements that indices or a mask name.
#pragma once

#include <culvert/indexing.h>

#include "handles/options.hpp"
#include "primitives/primitives.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

void take(Stream& stream, const Block& x, const Block& indices, int axis, const Options& options, Result y);
void take_along_axis(Stream& stream, const Block& x, const Block& indices, int axis, const Options& options, Result y);
void scatter(Stream& stream, culvert_combining combining, const Block& values, const Block& indices, int axis,
             const Options& options, const Block& y);
void select(Stream& stream, const Block& x, const Block& mask, const Options& options, Result y);

primitives::Combine to_combine(culvert_combining combining);

}  // namespace culvert::operations
