// From a user's source or binary to an image that the driver can load.
#pragma once

#include "backends/cuda/device/compiler.hpp"
#include "kernel/backend.hpp"
#include "kernel/cache.hpp"

namespace culvert::cuda {

struct Image {
    std::string binary;
    std::string ptx;  // Empty for a binary that was given as machine code.
    std::string log;
    std::vector<kernel::Listing> kernels;
    std::vector<std::string> variables;  // Their symbols.
    bool cached = false;
};

Image compile_program(const Compiler& compiler, const kernel::Recipe& recipe);

/// The image in an entry of the cache, or nothing if that has too few fields.
std::optional<Image> from_record(const kernel::Record& record);

/// The names that follow a word at the start of a line of PTX, past any other directives.
std::vector<std::string> declared_in(std::string_view ptx, std::initializer_list<std::string_view> directives);

/// Refuses a binary that is cut off: the driver takes no length, and would read past its end. It lists no kernels.
Image image_of_binary(const std::string& binary);

/// The kernels with these symbols, with the names and parameters that the symbols tell.
std::vector<kernel::Listing> list_kernels(const std::vector<std::string>& symbols);

/// A symbol as the source spells it.
std::string source_name(const std::string& symbol);

}  // namespace culvert::cuda
