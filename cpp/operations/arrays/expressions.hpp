// Building users' expressions, and writing their values.
#pragma once

#include "operations/operand.hpp"

namespace culvert::operations {

Operand apply(Stream& stream, culvert_function function, std::vector<Operand> operands);
Operand cast(Stream& stream, const Operand& x, Type type);
Operand broadcast_to(Stream& stream, const Operand& x, const Shape& shape);
Operand sliding_windows(Stream& stream, const Block& x, int64_t length, int axis);

void assign(Stream& stream, const Operand& value, const Block& y);
void assign_where(Stream& stream, const Operand& mask, const Operand& value, const Block& y);
culvert_scalar item(Stream& stream, const Operand& x);

}  // namespace culvert::operations
