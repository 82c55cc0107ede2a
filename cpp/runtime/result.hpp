#pragma once

#include "runtime/operation.hpp"

namespace culvert {

/// Where an operation puts an array that it returns: in one that the caller gave, or in new memory.
class Result {
public:
    Result(const Block& given) : given_(&given) {}  // NOLINT(google-explicit-constructor)

    /// A result that is left in `made`.
    explicit Result(Block* made) : made_(made) {}

    /// A given array, or with null a result that is not wanted.
    static Result if_given(const Block* given) { return given != nullptr ? Result(*given) : Result(nullptr); }

    [[nodiscard]] bool is_given() const { return given_ != nullptr; }
    [[nodiscard]] bool wanted() const { return given_ != nullptr || made_ != nullptr; }

    /// Says what it will be, and refuses a given array that is something else or overlaps an earlier result.
    void declare(Operation& op, const char* name, Type type, const Shape& shape,
                 std::initializer_list<const Result*> earlier = {}) {
        name_ = name;
        if (!wanted()) return;
        if (given_ == nullptr) {
            *made_ = Block(View::packed(type, shape), nullptr);
            return;
        }
        require(given_->type == type, name, " is ", given_->type, "; it must be ", type);
        require_shape(op.write(*given_, name), name, shape);
        for (const Result* other : earlier) {
            if (other->given_ != nullptr) require_apart(*other->given_, other->name_, *given_, name);
        }
    }

    /// The array to write. Making it starts the operation's work.
    const View& in(Operation& op) const {
        return in_memory_from([&](Type type, const Shape& shape) { return op.allocate(type, shape); });
    }

    /// The same, for a new array that allocate(type, shape) lays out.
    template <class F>
    const View& in_memory_from(F allocate) const {
        if (given_ != nullptr) return *given_;
        if (!made_->owner) *made_ = allocate(made_->type, made_->shape);
        return *made_;
    }

private:
    const Block* given_ = nullptr;
    Block* made_ = nullptr;
    const char* name_ = "";
};

}  // namespace culvert
