#pragma once

#include "array/transfer.hpp"
#include "compute/packed_operand.hpp"

namespace culvert::blas {

using Later = std::function<void(std::exception_ptr, culvert_scalar)>;

/// Where a reduction's value goes: to an array, to a new array, or to a continuation. With none of them, the call waits
/// and returns it.
struct Destination {
    const Block* array = nullptr;
    Block* made = nullptr;
    Later later = nullptr;
};

/// Makes a reduction with reduce(stream, destination), and does not wait for it on any device. On the CPU it returns
/// the handle of a task, which closes when the work ends.
Handle reduce_later(Stream& stream, const std::function<void(Stream&, const Destination&)>& reduce, Later then);

/// Ends an operation whose inputs are declared with compute(target), which writes one element of a type.
template <class F>
culvert_scalar deliver(Operation& op, Type type, const Destination& to, F&& compute) {
    if (to.made != nullptr) {
        compute(*to.made = op.allocate(type, {}));
        return {};
    }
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
