// Sparse matrices from the caller's arrays, and new values for them.
#pragma once

#include "sparse/matrix.hpp"

namespace culvert::sparse {

struct HostArrays {
    int64_t rows;
    int64_t columns;
    Type index_type;
    std::span<const std::byte> row_part;  // Offsets for compressed rows, indices for coordinates.
    std::span<const std::byte> column_indices;
    Type value_type;
    std::span<const std::byte> values;
};

std::shared_ptr<Matrix> from_csr(Stream& stream, const HostArrays& arrays);
std::shared_ptr<Matrix> from_coo(Stream& stream, const HostArrays& arrays);

/// New values, in the order of those that the matrix was made from.
void set_values(Stream& stream, const Block& values, const Matrix& matrix);
void upload_values(Stream& stream, culvert_type host_type, std::span<const std::byte> values, const Matrix& matrix);

}  // namespace culvert::sparse
