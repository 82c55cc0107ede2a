// A program's text on its way to a compiler.
#pragma once

#include "kernel/backend.hpp"

namespace culvert::kernel {

inline constexpr size_t largest_program = size_t{256} << 20;

/// Refuses a header inside so many open files, if that nests it too deeply.
inline void require_room_for_header(size_t open_files) {
    constexpr size_t deepest = 64;
    if (open_files > deepest) fail(CULVERT_UNSUPPORTED, "headers are nested past the limit of ", deepest);
}

/// A recipe from a file's name and bytes.
Recipe recipe_from_file(const std::string& name, std::string bytes);
Recipe recipe_from_bytes(const std::string& name, std::span<const std::byte> bytes);
Recipe read_recipe(const std::string& path);

/// Text as editors save it, as UTF-8 with no byte-order mark.
std::string decoded(std::string_view saved);

/// A text file, decoded.
std::string read_source(const std::string& path);

/// A #line directive, with its line break.
std::string line_directive(int64_t line, std::string name);

/// One source that holds the definitions among the flags and the headers that are included, from memory or from the
/// recipe's folder. Every line keeps its number and its file's name.
std::string with_headers_inlined(const Recipe& recipe);

/// NVIDIA's OpenCL ignores #line. This puts the users' own files and lines into its log of such a source.
std::string with_users_lines(std::string log, std::string_view inlined);

inline bool is_definition(std::string_view flag) { return flag.starts_with("-D"); }

/// A -D flag as a #define directive, with its line break.
std::string as_directive(std::string_view definition);

/// Whether a build may read files that are neither in the recipe nor in the toolkit.
bool reads_other_files(const Recipe& recipe);

}  // namespace culvert::kernel
