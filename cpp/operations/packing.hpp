// The primitives take packed arrays, and an operation takes any.
#pragma once

#include "compute/packed_operand.hpp"

namespace culvert::operations {

inline Block packed_as(Operation& op, const Block& x, Type type) {
    if (x.type == type && x.is_packed()) return x;
    Block made = op.allocate(type, x.shape);
    copy(op, x, made);
    return made;
}

inline Block packed(Operation& op, const Block& x) { return packed_as(op, x, x.type); }

/// Calls write(target) with a packed array that is none of the inputs.
template <class F>
void write_packed(Operation& op, const View& result, std::initializer_list<const View*> inputs, F write,
                  Contents contents = Contents::ignored) {
    const auto overlaps = [&](const View* input) { return input->overlaps(result); };
    with_output(op, result, result.is_packed() && std::ranges::none_of(inputs, overlaps), contents, write,
                Layout::row_major);
}

}  // namespace culvert::operations
