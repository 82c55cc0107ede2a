#pragma once

#include "runtime/operation.hpp"

namespace culvert::operations {

/// Takes slices of a packed array or, with `per_element`, one element for each index. `count` is the extent of the
/// result's middle axis. With no alarm, the indices are known to be inside the axis.
void gather(Operation& op, const View& x, int axis, const View& indices, int64_t count, bool per_element,
            int64_t* alarm, const View& y);

}  // namespace culvert::operations
