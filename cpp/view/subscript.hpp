// The views that the array API standard adds to those of view.hpp. Axes and positions may count from the end.
#pragma once

#include "view/view.hpp"

namespace culvert {

/// A start, a stop and a step for each of the first axes, as culvert_array_subscript takes them.
View subscript(const View& whole, std::span<const int64_t> ranges);

/// With no axes, these two act on every axis that they can.
View flip(View whole, const Shape& axes);
View squeeze(const View& whole, const Shape& axes);

}  // namespace culvert
