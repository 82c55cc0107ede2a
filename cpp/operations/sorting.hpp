// Putting elements in order along an axis.
#pragma once

#include <culvert/map.h>

#include "handles/options.hpp"
#include "primitives/primitives.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

/// Writes the first elements of each line in order, and their positions. Either output may be null.
void sort(Operation& op, primitives::Direction direction, const Block& x, int axis, const View* values,
          const View* indices);

void sort(Stream& stream, const Block& x, int axis, const Options& options, Result y);
void argsort(Stream& stream, const Block& x, int axis, const Options& options, Result indices);
void top_k(Stream& stream, const Block& x, int64_t k, int axis, const Options& options, Result values, Result indices);

inline void require_ordered(Type type, const char* name) {
    require(!is_complex(type), name, " is ", type, ", and complex numbers have no order");
}

}  // namespace culvert::operations
