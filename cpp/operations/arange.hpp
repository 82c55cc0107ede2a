#pragma once

#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

void arange(Stream& stream, Type type, const Shape& shape, const Options& options, Result y);

}  // namespace culvert::operations
