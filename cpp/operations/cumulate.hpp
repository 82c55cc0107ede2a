#pragma once

#include <culvert/map.h>

#include "handles/options.hpp"
#include "operations/packing.hpp"
#include "primitives/primitives.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

/// The running sums or products along an axis.
inline void cumulate(Stream& stream, primitives::Combine how, const Block& x, int axis, const Options& options,
                     Result y) {
    Operation op(stream);
    options.allow({CULVERT_OPTION_INCLUDE_INITIAL});
    const int initial = options.flag(CULVERT_OPTION_INCLUDE_INITIAL, "include initial") ? 1 : 0;
    axis = op.read(x, "x").axis(axis);
    const Type type = total_type(x.type);
    Shape shape = x.shape;
    shape[axis] += initial;
    y.declare(op, "y", type, shape);
    const Block terms = packed_as(op, x, type);
    write_packed(op, y.in(op).slice(axis, initial, shape[axis]), {&terms},
                 [&](const View& target) { accumulate(op, how, terms, axis, target); });
    fill(op, Coefficient::of(type, how == primitives::Combine::add ? 0 : 1), y.in(op).slice(axis, 0, initial));
}

}  // namespace culvert::operations
