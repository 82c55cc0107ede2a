#pragma once

#include "guard.hpp"
#include "kernel/kernel.hpp"

namespace culvert::capi {

/// The arguments of a launch, with a pin on each array. It allocates nothing.
class PinnedArguments {
public:
    PinnedArguments(const culvert_scalar* values, size_t count, const char* name = "argument ")
        : PinnedArguments(std::span(values, count)) {
        require(values != nullptr || count == 0, "arguments is null, but has a length of ", count);
        if (count > kernel::most_parameters)
            fail(CULVERT_UNSUPPORTED, count, " arguments are past the limit of ", kernel::most_parameters);
        for (size_t i = 0; i < count; ++i) {
            arrays_[i] = nullptr;
            if (values[i].kind != CULVERT_SCALAR_ARRAY) continue;
            const Object* found = std::construct_at(&pins_[pinned_++].pin, bits(values[i].array))->get();
            if (found == nullptr || found->kind() != Array::object_kind)
                handles::refuse(bits(values[i].array), found, Array::object_kind, text(name, i).c_str());
            arrays_[i] = static_cast<const Array*>(found);
        }
    }
    PinnedArguments(const PinnedArguments&) = delete;
    PinnedArguments& operator=(const PinnedArguments&) = delete;

    ~PinnedArguments() {
        while (pinned_ > 0) std::destroy_at(&pins_[--pinned_].pin);
    }

    kernel::Arguments operator*() const { return {values_, arrays_.data()}; }

private:
    // Once this has run, the destructor runs even if the other constructor throws.
    explicit PinnedArguments(std::span<const culvert_scalar> values) : values_(values) {}

    union Room {
        Room() {}   // NOLINT(modernize-use-equals-default): that would be deleted.
        ~Room() {}  // NOLINT(modernize-use-equals-default)
        handles::Pin pin;
    };

    std::span<const culvert_scalar> values_;
    std::array<const Block*, kernel::most_parameters> arrays_;
    std::array<Room, kernel::most_parameters> pins_;
    size_t pinned_ = 0;
};

}  // namespace culvert::capi
