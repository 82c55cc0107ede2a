#pragma once

#include "kernel/backend.hpp"

namespace culvert::kernel {

/// What a caller passes to a launch or a formula. `arrays` has the array of each value that is one.
struct Arguments {
    std::span<const culvert_scalar> values;
    const Block* const* arrays;
};

inline Block token_of(const std::shared_ptr<Module>& module) { return {View::packed(Type::uint8, {}), module}; }

/// The kernel that users hold. It checks each launch, once for all back ends.
class Kernel final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_KERNEL;

    Kernel(const std::shared_ptr<Module>& module, const Listing& listing);

    [[nodiscard]] std::string describe() const override { return text("kernel ", name_); }
    [[nodiscard]] int64_t integer(culvert_kernel_key key) const;
    [[nodiscard]] std::string property(culvert_kernel_key key) const;
    [[nodiscard]] int64_t parameter_integer(int64_t index, culvert_parameter_key key) const;

    /// `block` may have no axes.
    [[nodiscard]] Geometry cover(const Shape& items, const Shape& block) const;

    void launch(Stream& stream, const Geometry& geometry, const Arguments& given,
                std::span<const std::byte> data) const;

private:
    void settle_sizes();
    void require_block(const Extents& block) const;
    Argument bind(Operation& op, size_t index, const culvert_scalar& value, const Block* array,
                  std::span<const std::byte>& data, void* room) const;
    void require_suits(size_t index, const View& array) const;

    Block token_;
    std::unique_ptr<Function> function_;
    std::string name_;
    std::string signature_;
    std::vector<Parameter> parameters_;
    std::vector<std::string> labels_;  // For errors.
    size_t locals_ = 0;
};

}  // namespace culvert::kernel
