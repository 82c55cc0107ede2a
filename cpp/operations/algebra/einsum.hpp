#pragma once

#include "handles/options.hpp"
#include "runtime/context.hpp"

namespace culvert::operations {

/// Sums of products in Einstein's notation, two arrays at a time.
Block einsum(Stream& stream, std::string_view subscripts, const std::vector<Block>& arrays, const Options& options);

}  // namespace culvert::operations
