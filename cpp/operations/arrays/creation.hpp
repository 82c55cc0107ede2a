// Arrays that follow from their own positions.
#pragma once

#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

/// The int64 vector 0, 1, 2 and so on.
Block positions(Operation& op, int64_t count);

/// Fills a vector with even steps from one number to another, both included.
void space_evenly(Operation& op, double start, double stop, const View& y);

void linspace(Stream& stream, Type type, double start, double stop, int64_t count, const Options& options, Result y);
void steps(Stream& stream, Type type, double start, double stop, double step, const Options& options, Result y);
void eye(Stream& stream, Type type, int64_t rows, int64_t columns, int64_t diagonal, const Options& options, Result y);

enum class Side : uint8_t { lower, upper };
void triangle(Stream& stream, Side side, const Block& x, int64_t diagonal, const Options& options, Result y);

}  // namespace culvert::operations
