// A program's text on its way to a compiler.
#pragma once

#include "kernel/backend.hpp"

namespace culvert::kernel {

inline constexpr size_t largest_program = size_t{256} << 20;

/// A recipe from a file's name and bytes.
Recipe recipe_from_file(const std::string& name, std::string bytes);
Recipe recipe_from_bytes(const std::string& name, std::span<const std::byte> bytes);
Recipe read_recipe(const std::string& path);

/// Text as editors save it, as UTF-8 with no byte-order mark.
std::string decoded(std::string bytes);

/// One source that holds the definitions among the flags and the headers that are included, from memory or from the
/// recipe's folder. Every line keeps its number and its file's name.
std::string with_headers_inlined(const Recipe& recipe);

/// NVIDIA's OpenCL ignores #line. This puts the users' own files and lines into its log of such a source.
std::string with_users_lines(std::string log, std::string_view inlined);

inline bool is_definition(std::string_view flag) { return flag.starts_with("-D"); }

/// Whether a build may read files that are neither in the recipe nor in the toolkit.
bool reads_other_files(const Recipe& recipe);

/// OpenCL C as CUDA C++ for the prelude in opencl_c.cuh, line for line.
std::string as_cuda(std::string_view opencl_c);

}  // namespace culvert::kernel
