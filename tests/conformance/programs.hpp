#pragma once

#include "harness.hpp"

using Values = std::vector<culvert_scalar>;
using Texts = std::vector<std::string>;

/// Builds and launches users' programs.
class WithPrograms : public OnDevice {
protected:
    culvert_program program(culvert_language language, const std::string& source) {
        return get(culvert_program_create, stream, language, source.c_str());
    }

    static culvert_status try_build(culvert_program made, const Texts& flags = {}, const Texts& instances = {}) {
        const Options options{};
        for (const std::string& flag : flags) ok(culvert_options_add_text(options, CULVERT_OPTION_FLAGS, flag.c_str()));
        for (const std::string& name : instances)
            ok(culvert_options_add_text(options, CULVERT_OPTION_INSTANCES, name.c_str()));
        return culvert_program_build(made, options);
    }

    static culvert_program built(culvert_program made, const Texts& flags = {}, const Texts& instances = {}) {
        ok(try_build(made, flags, instances));
        return made;
    }

    static culvert_kernel kernel(culvert_program made, const char* name, const char* signature = nullptr) {
        return get(culvert_program_kernel, made, name, signature);
    }

    static Texts kernel_names(culvert_program made) {
        Texts names;
        for (int64_t i = 0; i < get(culvert_program_integer, made, CULVERT_PROGRAM_KERNELS); ++i)
            names.emplace_back(get(culvert_program_kernel_name, made, i));
        return names;
    }

    static std::string binary(culvert_program made) {
        std::string bytes(get(culvert_program_integer, made, CULVERT_PROGRAM_BINARY_BYTES), '\0');
        ok(culvert_program_binary(made, bytes.data(), bytes.size()));
        return bytes;
    }

    culvert_program load(const char* name, const std::string& bytes) {
        return get(culvert_program_load, stream, name, bytes.data(), bytes.size());
    }

    culvert_status launch(culvert_kernel function, int64_t blocks, int64_t block, const Values& arguments,
                          int64_t shared_bytes = 0, const std::vector<std::byte>& data = {}) {
        return culvert_kernel_launch(stream, function, blocks, 1, 1, block, 1, 1, shared_bytes, arguments.data(),
                                     arguments.size(), data.data(), data.size(), nullptr);
    }

    culvert_array zeros(culvert_type type, int64_t count) { return place(type, {count}, Numbers(count)); }
};
