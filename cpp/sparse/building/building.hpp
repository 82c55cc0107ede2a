// Building a system's matrix from its parts, on the device.
#pragma once

#include <optional>

#include "sparse/matrix.hpp"

namespace culvert::sparse {

/// The grid is listed row by row.
Csr from_blocks(Stream& stream, std::span<const std::optional<Csr>> blocks, int64_t block_columns);

Csr from_diagonals(Stream& stream, const Shape& shape, std::span<const Block> diagonals,
                   std::span<const int64_t> offsets);
Csr from_diagonal(Stream& stream, const Block& diagonal);
Csr kron(Stream& stream, const Csr& a, const Csr& b);

struct Run {
    int64_t first;
    int64_t end;
};

Csr slice(Stream& stream, const Csr& a, Run rows, Run columns);

// Each vector may be null.
Csr submatrix(Stream& stream, const Csr& a, const Block* rows, const Block* columns);
Csr scale(Stream& stream, const Csr& a, const Block* row_factors, const Block* column_factors);

}  // namespace culvert::sparse
