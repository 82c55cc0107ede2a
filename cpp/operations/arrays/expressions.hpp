// Building users' expressions, and writing their values.
#pragma once

#include "handles/options.hpp"
#include "operations/operand.hpp"

namespace culvert::operations {

Operand apply(Stream& stream, culvert_function function, std::vector<Operand> operands);
Operand cast(Stream& stream, const Operand& x, Type type);
Operand broadcast_to(Stream& stream, const Operand& x, const Shape& shape);
Operand meshgrid(Stream& stream, const std::vector<Block>& arrays, int which, bool matrix_indexing);
Operand sliding_windows(Stream& stream, const Block& x, int64_t length, int axis);

void assign(Stream& stream, const Operand& value, const Block& y);
void assign_all(Stream& stream, const std::vector<Operand>& values, const std::vector<Block>& targets,
                const Options& options);
void assign_where(Stream& stream, const Operand& mask, Operand value, const Block& y);
culvert_scalar item(Stream& stream, const Operand& x);

}  // namespace culvert::operations
