// Finding elements, and the distinct ones.
#pragma once

#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

/// Writes to packed memory the place of each value in a sorted vector.
void bisect(Operation& op, const Block& sorted, const Block& values, bool passes_equal, const View& places);

void searchsorted(Stream& stream, const Block& x, const Block& values, const Options& options, Result places);
void isin(Stream& stream, const Block& x, const Block& members, const Options& options, Result y);
void nonzero(Stream& stream, const Block& x, const Options& options, Result indices);

/// Only the values need be wanted.
void unique(Stream& stream, const Block& x, const Options& options, Result values, Result indices, Result inverse,
            Result counts);

}  // namespace culvert::operations
