#pragma once

#include "handles/options.hpp"
#include "operations/packing.hpp"
#include "primitives/primitives.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

/// The running sums or products along an axis.
inline void cumulate(Stream& stream, primitives::Combine how, const Block& x, int axis, const Options& options,
                     Result y) {
    Operation op(stream);
    options.allow({});
    axis = op.read(x, "x").axis(axis);
    const Type type = total_type(x.type);
    y.declare(op, "y", type, x.shape);
    const Block terms = packed_as(op, x, type);
    write_packed(op, y.in(op), {&terms}, [&](const View& target) { accumulate(op, how, terms, axis, target); });
}

}  // namespace culvert::operations
