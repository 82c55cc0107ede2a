#pragma once

#include "compute/elementwise.hpp"
#include "handles/options.hpp"
#include "runtime/result.hpp"

namespace culvert::operations {

inline void diff(Stream& stream, const Block& x, int order, int axis, const Options& options, Result y) {
    Operation op(stream);
    options.allow({});
    axis = op.read(x, "x").axis(axis);
    require(order >= 0, "order is ", order, "; it cannot be negative");
    Shape shape = x.shape;
    shape[axis] = std::max<int64_t>(shape[axis] - order, 0);
    y.declare(op, "y", x.type, shape);
    if (order == 0 || shape.product() == 0) return copy(op, x.slice(axis, 0, shape[axis]), y.in(op));

    // Only the last differences are stored in the array's own type, where an integer saturates.
    const Opcode step = x.type == Type::boolean ? Opcode::unequal : Opcode::subtract;
    Block rest = x;
    for (int left = order - 1; left >= 0; --left) {
        const int64_t extent = rest.shape[axis];
        const Expression next = Expression(rest.slice(axis, 1, extent)).then(step, rest.slice(axis, 0, extent - 1));
        if (left == 0) return evaluate(op, next, y.in(op));
        const Block made = op.allocate(computing_type(x.type), next.shape());
        evaluate(op, next, made);
        rest = made;
    }
}

}  // namespace culvert::operations
