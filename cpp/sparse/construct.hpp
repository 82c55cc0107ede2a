// Sparse matrices from the caller's arrays.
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

Csr from_csr(Stream& stream, const HostArrays& arrays);
Csr from_coo(Stream& stream, const HostArrays& arrays);

}  // namespace culvert::sparse
