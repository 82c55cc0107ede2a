#include "sparse.hpp"
#include "sparse/building/building.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

template <class F>
culvert_status give_matrix(const char* function, culvert_stream stream, culvert_sparse* matrix, F make) {
    return give(library::sparse, function, matrix, [&] {
        const auto on = capi::use(stream);
        return adopt(*on, make(*on));
    });
}

}  // namespace

culvert_status culvert_sparse_from_blocks(culvert_stream stream, const culvert_sparse* blocks, size_t count,
                                          int64_t block_columns, culvert_sparse* matrix) {
    return give_matrix(__func__, stream, matrix, [&](Stream& on) {
        const auto take = [](culvert_sparse block, const char* name) {
            return block != nullptr ? std::optional<sparse::Csr>(*use(block, name)) : std::nullopt;
        };
        return sparse::from_blocks(on, each_of(blocks, count, "blocks", take), block_columns);
    });
}

culvert_status culvert_sparse_from_diagonals(culvert_stream stream, int64_t rows, int64_t columns,
                                             const culvert_array* diagonals, size_t count, const int64_t* offsets,
                                             size_t offset_count, culvert_sparse* matrix) {
    return give_matrix(__func__, stream, matrix, [&](Stream& on) {
        const std::vector<int64_t> places =
            each_of(offsets, offset_count, "offsets", [](int64_t offset, const char* /*name*/) { return offset; });
        return sparse::from_diagonals(on, {rows, columns}, use(diagonals, count, "diagonals"), places);
    });
}

culvert_status culvert_sparse_from_diagonal(culvert_stream stream, culvert_array diagonal, culvert_sparse* matrix) {
    return give_matrix(__func__, stream, matrix,
                       [&](Stream& on) { return sparse::from_diagonal(on, *use(diagonal, "diagonal")); });
}

culvert_status culvert_sparse_slice(culvert_stream stream, culvert_sparse a, int64_t first_row, int64_t end_row,
                                    int64_t first_column, int64_t end_column, culvert_sparse* part) {
    return give_matrix(__func__, stream, part, [&](Stream& on) {
        return sparse::slice(on, *use(a, "a"), {first_row, end_row}, {first_column, end_column});
    });
}

culvert_status culvert_sparse_submatrix(culvert_stream stream, culvert_sparse a, culvert_array rows,
                                        culvert_array columns, culvert_sparse* part) {
    return give_matrix(__func__, stream, part, [&](Stream& on) {
        return sparse::submatrix(on, *use(a, "a"), OptionalArray(rows, "rows").get(),
                                 OptionalArray(columns, "columns").get());
    });
}

culvert_status culvert_sparse_kron(culvert_stream stream, culvert_sparse a, culvert_sparse b, culvert_sparse* c) {
    return give_matrix(__func__, stream, c, [&](Stream& on) { return sparse::kron(on, *use(a, "a"), *use(b, "b")); });
}

culvert_status culvert_sparse_scale(culvert_stream stream, culvert_sparse a, culvert_array row_factors,
                                    culvert_array column_factors, culvert_sparse* scaled) {
    return give_matrix(__func__, stream, scaled, [&](Stream& on) {
        return sparse::scale(on, *use(a, "a"), OptionalArray(row_factors, "row_factors").get(),
                             OptionalArray(column_factors, "column_factors").get());
    });
}
