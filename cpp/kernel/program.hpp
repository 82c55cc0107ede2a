#pragma once

#include "handles/options.hpp"
#include "kernel/backend.hpp"

namespace culvert::kernel {

/// The program that users hold. It owns the handles of its kernels.
class Program final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_PROGRAM;

    Program(const Stream& stream, Recipe recipe);

    void set_header(const std::string& name, const std::string& content);
    void build(const Options& options);

    [[nodiscard]] std::string describe() const override { return text("program ", recipe_.name); }
    [[nodiscard]] Device& device() const { return context_->device(); }
    [[nodiscard]] int64_t integer(culvert_program_key key) const;
    [[nodiscard]] std::string property(culvert_program_key key) const;
    [[nodiscard]] std::string binary() const { return built()->binary(); }
    [[nodiscard]] std::string kernel_name(int64_t index) const;

    /// `signature` may be null.
    Handle add_kernel(const std::string& name, const char* signature);

    void set_constant(Stream& stream, const std::string& name, std::span<const std::byte> bytes) const;

private:
    [[nodiscard]] std::shared_ptr<Module> built() const;

    std::shared_ptr<Context> context_;

    // A build holds it from start to end, so that no kernel of the old one is made meanwhile.
    mutable std::recursive_mutex mutex_;
    Recipe recipe_;
    std::shared_ptr<Module> module_;
    culvert_build_status_value status_ = CULVERT_BUILD_STATUS_NONE;
    std::string log_;
};

Recipe recipe_from_source(culvert_language language, std::string source);

}  // namespace culvert::kernel
