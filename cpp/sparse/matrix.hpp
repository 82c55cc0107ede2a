#pragma once

#include <culvert/sparse.h>

#include "array/transfer.hpp"
#include "sparse/pattern.hpp"

namespace culvert::sparse {

/// Compressed rows on a device: 32-bit indices, sorted, with no duplicates. The pattern never changes.
struct Csr {
    Shape shape;
    Block offsets;
    Block indices;
    Block values;
    Index longest_row = 0;

    [[nodiscard]] int64_t rows() const { return shape[0]; }
    [[nodiscard]] int64_t columns() const { return shape[1]; }
    [[nodiscard]] int64_t entries() const { return indices.size(); }
    [[nodiscard]] Type type() const { return values.type; }

    /// Whether a GPU does best with one thread for each row.
    [[nodiscard]] bool has_short_rows() const { return longest_row <= 16; }

    template <class T>
    [[nodiscard]] Rows<T> as_rows() const {
        return {offsets.data<Index>(), indices.data<Index>(), values.data<T>()};
    }

    /// The same pattern, shared.
    [[nodiscard]] Csr with_values(Block other) const {
        return {shape, offsets, indices, std::move(other), longest_row};
    }

    void read_pattern(Operation& op, const char* name) const {
        op.read(offsets, name);
        op.read(indices, name);
    }

    /// Declares that an operation reads it.
    void read(Operation& op, const char* name) const {
        read_pattern(op, name);
        op.read(values, name);
    }
};

template <class T>
Csr to_device(Operation& op, HostCsr<T> matrix) {
    const Index longest = longest_row(matrix.offsets);
    return {{matrix.rows, matrix.columns},
            culvert::to_device(op, std::move(matrix.offsets)),
            culvert::to_device(op, std::move(matrix.indices)),
            culvert::to_device(op, std::move(matrix.values)),
            longest};
}

inline Pattern pattern_to_host(Operation& op, const Csr& matrix) {
    return {static_cast<Index>(matrix.rows()), static_cast<Index>(matrix.columns()),
            culvert::to_host<Index>(op, matrix.offsets), culvert::to_host<Index>(op, matrix.indices)};
}

template <class T>
HostCsr<T> to_host(Operation& op, const Csr& matrix) {
    return {pattern_to_host(op, matrix), culvert::to_host<T>(op, matrix.values)};
}

/// For each entry, which of the values that a matrix was made from fall on it.
struct Origins {
    Block starts;   // Absent if there were no duplicates.
    Block sources;  // Absent if, besides, they came in order.
};

/// The sparse matrix that users hold.
class Matrix final : public Object, public Csr {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_SPARSE;

    explicit Matrix(Csr csr, Origins origins = {})
        : Object(object_kind), Csr(std::move(csr)), origins(std::move(origins)) {}

    [[nodiscard]] int64_t given_entries() const { return origins.sources.owner ? origins.sources.size() : entries(); }

    [[nodiscard]] std::string describe() const override {
        return text("sparse matrix ", shape, " ", type(), ", ", entries(), " entries");
    }

    void visit_memory(const MemoryVisitor& visit) const override {
        for (const Block* part : {&offsets, &indices, &values, &origins.starts, &origins.sources}) {
            if (part->owner) visit(*part->buffer, part->range());
        }
    }

    [[nodiscard]] int64_t integer(culvert_sparse_key key) const {
        switch (key) {
            case CULVERT_SPARSE_TYPE: return static_cast<int64_t>(type());
            case CULVERT_SPARSE_ROWS: return rows();
            case CULVERT_SPARSE_COLUMNS: return columns();
            case CULVERT_SPARSE_ENTRIES: return entries();
            case CULVERT_SPARSE_GIVEN_ENTRIES: return given_entries();
            default: fail(CULVERT_INVALID_ARGUMENT, "key is ", key, ", which is no property of a sparse matrix");
        }
    }

    const Origins origins;
};

inline Handle adopt(const Stream& stream, Csr csr) { return stream.adopt(std::make_shared<Matrix>(std::move(csr))); }

}  // namespace culvert::sparse
