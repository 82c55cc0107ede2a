#pragma once

#include "operations/operand.hpp"

namespace culvert::operations {

/// The values in nested brackets. Past 1,000 elements it has only the ends of each axis.
std::string format(Stream& stream, const Operand& x);

}  // namespace culvert::operations
