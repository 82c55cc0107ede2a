// Sparse matrices from the caller's arrays, and new values for them.
#pragma once

#include "handles/options.hpp"
#include "sparse/assembly.hpp"

namespace culvert::sparse {

struct HostArrays {
    int64_t rows;
    int64_t columns;
    Type index_type;
    std::span<const std::byte> row_part;  // Offsets for compressed rows, indices for coordinates.
    std::span<const std::byte> column_indices;
    Type value_type;
    std::span<const std::byte> values;
    bool is_compressed = false;
};

std::shared_ptr<Matrix> from_host(Stream& stream, const HostArrays& arrays);

/// The arrays are a user's, in any layout, and are yet to be checked.
std::shared_ptr<Matrix> from_device(Stream& stream, DeviceArrays arrays, const Options& options);

/// New values, in the order of those that the matrix was made from.
void set_values(Stream& stream, const Block& values, const Matrix& matrix);
void upload_values(Stream& stream, culvert_type host_type, std::span<const std::byte> values, const Matrix& matrix);

}  // namespace culvert::sparse
