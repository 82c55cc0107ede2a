// The element-wise engine: one pass over arrays of any layout, on any back end.
#pragma once

#include "compute/evaluation.hpp"
#include "expression/expression.hpp"
#include "runtime/operation.hpp"

namespace culvert {

/// Whose an expression is. Culvert's own compute in float64 throughout if any of their arrays has that precision. A
/// user's types each operation by its operands, and refuses a number that its result cannot hold.
enum class Author : uint8_t { culvert, user };

/// Sets each element of the output. An input may overlap it in any way.
void evaluate(Operation& op, const Expression& expression, const View& output, Author author = Author::culvert);

/// The same for several of a user's expressions, each of which reads the values from before any output is written. The
/// outputs lie apart. Those of one shape share a pass, as far as one kernel can take their arrays.
void evaluate(Operation& op, std::span<const Expression> expressions, std::span<const View> outputs);

/// The same for one, which reports no fault. If it can have any, this gives the number of each element's Fault.
std::optional<Block> evaluate_keeping_faults(Operation& op, const Expression& expression, const View& output);

/// Reduces along each axis where the output has extent 1, or none. Reducing no terms gives 0, or 1 for a
/// product. An index counts the terms in row-major order.
void reduce(Operation& op, Reducer reducer, const Expression& expression, const View& output,
            Author author = Author::culvert);

/// The variance or the deviation of floating-point terms, of which there is at least one, in one pass. The divisor is
/// their number less a correction. A complex output gets their mean too, as its imaginary part. The device must run
/// jobs.
void reduce_spread(Operation& op, Reducer reducer, const Expression& expression, double correction, const View& output);

/// Reduces along every axis to a real number of a type, and waits.
double reduce_to_host(Operation& op, Reducer reducer, const Expression& expression, Type type);

void fill(Operation& op, const Coefficient& value, const View& target);
void clear(Operation& op, const View& target);

/// The views have one shape. They may overlap, and differ in type.
void copy(Operation& op, const View& source, const View& target);

/// A packed copy in new memory.
Block clone(Operation& op, const View& source, Layout layout = Layout::row_major);

/// The same with a type. Unlike a clone, it has only 1 and 0 for a bool's bytes.
Block converted(Operation& op, const View& source, Type type, Layout layout = Layout::row_major);

}  // namespace culvert
