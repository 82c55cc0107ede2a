// Arguments that may be arrays or expressions.
#pragma once

#include "guard.hpp"
#include "operations/operand.hpp"

namespace culvert::capi {

class PinnedOperand {
public:
    PinnedOperand(culvert_array handle, const char* name) : pin_(bits(handle)) {
        const Object* found = pin_.get();
        if (found == nullptr || (found->kind() != Array::object_kind && found->kind() != Deferred::object_kind))
            handles::refuse(bits(handle), found, Array::object_kind, name);
    }

    [[nodiscard]] Object& object() const { return *pin_.get(); }

    /// It is null for an expression.
    [[nodiscard]] const Array* array() const {
        return object().kind() == Array::object_kind ? static_cast<const Array*>(pin_.get()) : nullptr;
    }

    [[nodiscard]] operations::Operand operand() const {
        return array() != nullptr ? operations::Operand(*array()) : built();
    }
    [[nodiscard]] Device& device() const { return array() != nullptr ? array()->buffer->device() : *built().device(); }

    /// A view with its type and its shape.
    [[nodiscard]] View outline() const {
        return array() != nullptr ? View(*array()) : View::packed(built().type(), built().shape());
    }

private:
    using Deferred = operations::Deferred;

    [[nodiscard]] const operations::Operand& built() const { return static_cast<const Deferred&>(object()).operand; }

    handles::Pin pin_;
};

inline operations::Operand operand(culvert_array handle, const char* name) {
    return PinnedOperand(handle, name).operand();
}

inline operations::Operand operand(const culvert_scalar& value, const char* name,
                                   Source source = Source::bound_numbers) {
    return value.kind == CULVERT_SCALAR_ARRAY ? operand(value.array, name) : operations::Operand(value, source);
}

/// An array as it is, or the values of an expression in a temporary.
inline Block input(culvert_stream stream, culvert_array handle, const char* name) {
    const PinnedOperand pinned(handle, name);
    return pinned.array() != nullptr ? Block(*pinned.array()) : pinned.operand().as_array(*use(stream), name);
}

inline std::vector<operations::Operand> operands(const culvert_array* list, size_t count, const char* name) {
    return each_of(list, count, name, [](culvert_array handle, const char* label) { return operand(handle, label); });
}

inline std::vector<Block> inputs(culvert_stream stream, const culvert_array* list, size_t count, const char* name) {
    return each_of(list, count, name,
                   [&](culvert_array handle, const char* label) { return input(stream, handle, label); });
}

}  // namespace culvert::capi
