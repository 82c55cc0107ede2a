// Builds compressed rows on a GPU, by sorting.
#pragma once

#include "sparse/matrix.hpp"

namespace culvert::sparse {

/// Packed vectors on a device, whose lengths and types have been checked. The indices are int32 or int64.
struct DeviceArrays {
    Shape shape;
    bool is_compressed;
    Block row_part;  // Offsets for compressed rows, indices for coordinates.
    Block column_indices;
    Block values;
};

/// Whether a matrix of so many entries is best built on its device, and the sort has room.
bool suits_device_assembly(const Stream& stream, int64_t entries);

/// Duplicates are added in the order that they came. It waits. It returns null if anything is wrong with the arrays,
/// and leaves it to the host's assembly to say what.
std::shared_ptr<Matrix> assemble_on_device(Operation& op, const DeviceArrays& arrays);

/// Sets a matrix's values from those that it was made from, in their order.
void gather_values(Operation& op, const View& given, const Csr& matrix, const Origins& origins);

/// A matrix with its longest row filled in. It waits.
Csr measured(Operation& op, Csr matrix);

}  // namespace culvert::sparse
