#pragma once

#include "core/staged.hpp"

namespace culvert::blas {

/// Ends an operation whose inputs are declared with compute(target), which writes one element of a type. With a
/// `result`, the element goes there. With null, it comes to the host and is returned.
template <class F>
culvert_scalar deliver(Operation& op, Type type, const Block* result, F&& compute) {
    if (result == nullptr) {
        compute(op.mailbox(type));
        return to_scalar(op.collect(), type);
    }
    require(result->size() == 1, "result has shape ", result->shape, "; it must have one element");
    require(result->type == type, "result is ", result->type, "; it must be ", type);
    const bool usable = !result->conjugated && !op.uses(*result);
    with_output(op, op.write(*result, "result").reshape({}), usable, Contents::ignored, compute);
    return {};
}

}  // namespace culvert::blas
