// Totals of the values that have equal keys.
#pragma once

#include <culvert/map.h>

#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

void reduce_by_key(Stream& stream, culvert_reduction reduction, const Block& keys, const Block& values,
                   const Options& options, Result distinct, Result totals);
void scan_by_key(Stream& stream, culvert_reduction reduction, const Block& keys, const Block& values,
                 const Options& options, Result y);

}  // namespace culvert::operations
