// Jobs take packed arrays, and an operation takes any.
#pragma once

#include "compute/elementwise.hpp"

namespace culvert::operations {

/// The number of elements in the axes after one.
inline int64_t inner_of(const Shape& shape, int axis) {
    return Shape(std::span(shape.begin() + axis + 1, shape.end())).product();
}

inline Block packed_as(Operation& op, const Block& x, Type type) {
    if (x.type == type && x.is_packed()) return x;
    Block made = op.allocate(type, x.shape);
    copy(op, x, made);
    return made;
}

/// Calls write(target) with a packed array that is none of the inputs.
template <class F>
void write_packed(Operation& op, const View& result, std::initializer_list<const View*> inputs, F write) {
    if (result.is_packed() && std::ranges::none_of(inputs, [&](const View* input) { return input->overlaps(result); }))
        return write(result);
    const Block stand_in = op.allocate(result.type, result.shape);
    write(stand_in);
    copy(op, stand_in, result);
}

}  // namespace culvert::operations
