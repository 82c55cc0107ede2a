#pragma once

#include <culvert/sparse.h>

#include "core/transfer.hpp"
#include "sparse/pattern.hpp"

namespace culvert::sparse {

/// Compressed rows on a device: 32-bit indices, sorted, with no duplicates, and finite values.
struct Csr {
    Shape shape;
    Block offsets;
    Block indices;
    Block values;

    [[nodiscard]] int64_t rows() const { return shape[0]; }
    [[nodiscard]] int64_t columns() const { return shape[1]; }
    [[nodiscard]] int64_t entries() const { return values.size(); }
    [[nodiscard]] Type type() const { return values.type; }

    /// Declares that an operation reads it.
    void read(Operation& op, const char* name) const {
        for (const Block* part : {&offsets, &indices, &values}) op.read(*part, name);
    }
};

template <class T>
Csr to_device(Operation& op, HostCsr<T> matrix) {
    return {{matrix.rows, matrix.columns},
            culvert::to_device(op, std::move(matrix.offsets)),
            culvert::to_device(op, std::move(matrix.indices)),
            culvert::to_device(op, std::move(matrix.values))};
}

template <class T>
HostCsr<T> to_host(Operation& op, const Csr& matrix) {
    return {{static_cast<Index>(matrix.rows()), static_cast<Index>(matrix.columns()),
             culvert::to_host<Index>(op, matrix.offsets), culvert::to_host<Index>(op, matrix.indices)},
            culvert::to_host<T>(op, matrix.values)};
}

/// The sparse matrix that users hold.
class Matrix final : public Object, public Csr {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_SPARSE;

    explicit Matrix(Csr csr) : Object(object_kind), Csr(std::move(csr)) {}

    [[nodiscard]] std::string describe() const override {
        return text("sparse matrix ", shape, " ", type(), ", ", entries(), " entries");
    }

    [[nodiscard]] int64_t integer(culvert_sparse_key key) const {
        switch (key) {
            case CULVERT_SPARSE_TYPE: return static_cast<int64_t>(type());
            case CULVERT_SPARSE_ROWS: return rows();
            case CULVERT_SPARSE_COLUMNS: return columns();
            case CULVERT_SPARSE_ENTRIES: return entries();
            default: fail(CULVERT_INVALID_ARGUMENT, "key is ", key, ", which is no property of a sparse matrix");
        }
    }
};

inline Handle adopt(const Stream& stream, Csr csr) { return stream.adopt(std::make_shared<Matrix>(std::move(csr))); }

}  // namespace culvert::sparse
