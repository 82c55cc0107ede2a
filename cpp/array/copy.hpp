// The runtime library's copies between arrays, on one device or across two.
#pragma once

#include "runtime/context.hpp"
#include "view/view.hpp"

namespace culvert::arrays {

void copy(Stream& stream, const Block& source, const Block& target);
void convert(Stream& stream, const Block& source, const Block& target);
Block convert(Stream& stream, const Block& source, Type type);

}  // namespace culvert::arrays
