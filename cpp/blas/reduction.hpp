#pragma once

#include "array/transfer.hpp"
#include "compute/packed_operand.hpp"

namespace culvert::blas {

/// Where a reduction's value goes: to an array, or to a continuation. With neither, the call waits and returns it.
struct Destination {
    const Block* array = nullptr;
    std::function<void(std::exception_ptr, culvert_scalar)> later = nullptr;
};

/// Ends an operation whose inputs are declared with compute(target), which writes one element of a type.
template <class F>
culvert_scalar deliver(Operation& op, Type type, const Destination& to, F&& compute) {
    if (to.later) {
        op.require_live("a result for the host");
        const Block result = op.allocate(type, {});
        compute(result);
        const auto element = std::make_shared<Element>();
        download_later(op, result, {element->data(), result.bytes()},
                       [element, type, later = to.later](const std::exception_ptr& failure) {
                           later(failure, to_scalar(*element, type));
                       });
        return {};
    }
    if (to.array == nullptr) {
        compute(op.mailbox(type));
        return to_scalar(op.collect(), type);
    }
    const Block& result = *to.array;
    require(result.size() == 1, "result has shape ", result.shape, "; it must have one element");
    require(result.type == type, "result is ", result.type, "; it must be ", type);
    const bool usable = !result.conjugated && !op.uses(result);
    with_output(op, op.write(result, "result").reshape({}), usable, Contents::ignored, compute);
    return {};
}

}  // namespace culvert::blas
