#pragma once

#include <string>

#include "handles/options.hpp"
#include "sparse/matrix.hpp"

namespace culvert::io {

sparse::Csr read_sparse(Stream& stream, const std::string& path, culvert_type type, const Options& options);
Block read_dense(Stream& stream, const std::string& path, culvert_type type, const Options& options);

void write_sparse(Stream& stream, const sparse::Csr& matrix, const std::string& path, const Options& options);
void write_dense(Stream& stream, const Block& array, const std::string& path, const Options& options);

}  // namespace culvert::io
