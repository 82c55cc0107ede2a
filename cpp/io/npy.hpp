#pragma once

#include "handles/options.hpp"
#include "runtime/context.hpp"
#include "view/view.hpp"

namespace culvert::io {

Block read_npy(Stream& stream, const std::string& path, culvert_type type, const Options& options);
void write_npy(Stream& stream, const Block& array, const std::string& path, const Options& options);

}  // namespace culvert::io
