#include "sparse.hpp"

#include "callback.hpp"
#include "sparse/algebra.hpp"
#include "sparse/construct.hpp"
#include "sparse/derive.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_sparse_from_csr(culvert_stream stream, int64_t rows, int64_t columns, culvert_type index_type,
                                       const void* offsets, size_t offsets_bytes, const void* column_indices,
                                       size_t column_bytes, culvert_type value_type, const void* values,
                                       size_t values_bytes, culvert_options options, culvert_sparse* matrix) {
    return give(library::sparse, __func__, matrix, [&] {
        expect_none(options);
        const auto on = use(stream);
        return on->adopt(sparse::from_host(
            *on, {rows, columns, to_type(index_type, "index_type"), use(offsets, offsets_bytes, "offsets"),
                  use(column_indices, column_bytes, "column_indices"), to_type(value_type, "value_type"),
                  use(values, values_bytes, "values"), true}));
    });
}

culvert_status culvert_sparse_from_coo(culvert_stream stream, int64_t rows, int64_t columns, culvert_type index_type,
                                       const void* row_indices, size_t row_bytes, const void* column_indices,
                                       size_t column_bytes, culvert_type value_type, const void* values,
                                       size_t values_bytes, culvert_options options, culvert_sparse* matrix) {
    return give(library::sparse, __func__, matrix, [&] {
        expect_none(options);
        const auto on = use(stream);
        return on->adopt(sparse::from_host(
            *on, {rows, columns, to_type(index_type, "index_type"), use(row_indices, row_bytes, "row_indices"),
                  use(column_indices, column_bytes, "column_indices"), to_type(value_type, "value_type"),
                  use(values, values_bytes, "values")}));
    });
}

culvert_status culvert_sparse_from_csr_arrays(culvert_stream stream, int64_t rows, int64_t columns,
                                              culvert_array offsets, culvert_array column_indices, culvert_array values,
                                              culvert_options options, culvert_sparse* matrix) {
    return give(library::sparse, __func__, matrix, [&] {
        const auto on = use(stream);
        return on->adopt(sparse::from_device(*on,
                                             {{rows, columns},
                                              true,
                                              *use(offsets, "offsets"),
                                              *use(column_indices, "column_indices"),
                                              *use(values, "values")},
                                             use(options)));
    });
}

culvert_status culvert_sparse_from_coo_arrays(culvert_stream stream, int64_t rows, int64_t columns,
                                              culvert_array row_indices, culvert_array column_indices,
                                              culvert_array values, culvert_options options, culvert_sparse* matrix) {
    return give(library::sparse, __func__, matrix, [&] {
        const auto on = use(stream);
        return on->adopt(sparse::from_device(*on,
                                             {{rows, columns},
                                              false,
                                              *use(row_indices, "row_indices"),
                                              *use(column_indices, "column_indices"),
                                              *use(values, "values")},
                                             use(options)));
    });
}

culvert_status culvert_sparse_close(culvert_sparse matrix) {
    return guard(library::sparse, __func__, [&] { close(*use(matrix, "matrix"), "matrix"); });
}

culvert_status culvert_sparse_device(culvert_sparse matrix, culvert_device* device) {
    return give(library::sparse, __func__, device,
                [&] { return use(matrix, "matrix")->values.buffer->device().handle(); });
}

culvert_status culvert_sparse_integer(culvert_sparse matrix, culvert_sparse_key key, int64_t* value) {
    return give(library::sparse, __func__, value, [&] { return use(matrix, "matrix")->integer(key); });
}

culvert_status culvert_sparse_norm(culvert_stream stream, culvert_sparse a, culvert_norm norm, double* result) {
    return give(library::sparse, __func__, result,
                [&] { return sparse::norm(*use(stream), *use(a, "a"), norm, {}).real; });
}

culvert_status culvert_sparse_norm_into(culvert_stream stream, culvert_sparse a, culvert_norm norm,
                                        culvert_array result) {
    return guard(library::sparse, __func__,
                 [&] { sparse::norm(*use(stream), *use(a, "a"), norm, {&*use(result, "result")}); });
}

culvert_status culvert_sparse_norm_async(culvert_stream stream, culvert_sparse a, culvert_norm norm,
                                         culvert_result_callback callback, void* user, culvert_release release) {
    return guard_async(library::sparse, __func__, stream, callback, user, release,
                       [&](Stream& on, const blas::Destination& to) { sparse::norm(on, *use(a, "a"), norm, to); });
}

culvert_status culvert_sparse_to_dense(culvert_stream stream, culvert_sparse a, culvert_array* dense) {
    return give(library::sparse, __func__, dense, [&] {
        const auto on = use(stream);
        return adopt(*on, sparse::to_dense(*on, *use(a, "a")));
    });
}

culvert_status culvert_sparse_to_dense_into(culvert_stream stream, culvert_sparse a, culvert_array dense) {
    return guard(library::sparse, __func__,
                 [&] { sparse::to_dense(*use(stream), *use(a, "a"), *use(dense, "dense")); });
}

culvert_status culvert_sparse_multiply(culvert_stream stream, culvert_sparse a, culvert_form form, culvert_array x,
                                       culvert_array* y) {
    return produce(
        library::sparse, __func__, stream,
        [&](Stream& on, Result made) {
            sparse::multiply(on, {culvert_real(1)}, *use(a, "a"), sparse::to_form(form), *use(x, "x"),
                             {culvert_real(0)}, made);
        },
        y);
}

culvert_status culvert_sparse_multiply_into(culvert_stream stream, culvert_scalar alpha, culvert_sparse a,
                                            culvert_form form, culvert_array x, culvert_scalar beta, culvert_array y) {
    return guard(library::sparse, __func__, [&] {
        sparse::multiply(*use(stream), *use(alpha, "alpha"), *use(a, "a"), sparse::to_form(form), *use(x, "x"),
                         *use(beta, "beta"), *use(y, "y"));
    });
}

culvert_status culvert_sparse_from_dense(culvert_stream stream, culvert_array dense, culvert_sparse* matrix) {
    return give(library::sparse, __func__, matrix, [&] {
        const auto on = use(stream);
        return adopt(*on, sparse::from_dense(*on, *use(dense, "dense")));
    });
}

culvert_status culvert_sparse_set_values(culvert_stream stream, culvert_array values, culvert_sparse matrix) {
    return guard(library::sparse, __func__,
                 [&] { sparse::set_values(*use(stream), *use(values, "values"), *use(matrix, "matrix")); });
}

culvert_status culvert_sparse_upload_values(culvert_stream stream, culvert_type value_type, const void* values,
                                            size_t values_bytes, culvert_sparse matrix) {
    return guard(library::sparse, __func__, [&] {
        sparse::upload_values(*use(stream), value_type, use(values, values_bytes, "values"), *use(matrix, "matrix"));
    });
}

culvert_status culvert_sparse_multiply_sparse(culvert_stream stream, culvert_sparse a, culvert_sparse b,
                                              culvert_sparse* c) {
    return give(library::sparse, __func__, c, [&] {
        const auto on = use(stream);
        return adopt(*on, sparse::multiply(*on, *use(a, "a"), *use(b, "b")));
    });
}

culvert_status culvert_sparse_add(culvert_stream stream, culvert_scalar alpha, culvert_sparse a, culvert_scalar beta,
                                  culvert_sparse b, culvert_sparse* c) {
    return give(library::sparse, __func__, c, [&] {
        const auto on = use(stream);
        return adopt(*on, sparse::add(*on, *use(alpha, "alpha"), *use(a, "a"), *use(beta, "beta"), *use(b, "b")));
    });
}

culvert_status culvert_sparse_transpose(culvert_stream stream, culvert_sparse a, culvert_sparse* transposed) {
    return give(library::sparse, __func__, transposed, [&] {
        const auto on = use(stream);
        return adopt(*on, sparse::transpose(*on, *use(a, "a"), false));
    });
}

culvert_status culvert_sparse_adjoint(culvert_stream stream, culvert_sparse a, culvert_sparse* adjoint) {
    return give(library::sparse, __func__, adjoint, [&] {
        const auto on = use(stream);
        return adopt(*on, sparse::transpose(*on, *use(a, "a"), true));
    });
}

culvert_status culvert_sparse_diagonal(culvert_stream stream, culvert_sparse a, culvert_array* diagonal) {
    return produce(
        library::sparse, __func__, stream, [&](Stream& on, Result made) { sparse::diagonal(on, *use(a, "a"), made); },
        diagonal);
}

culvert_status culvert_sparse_diagonal_into(culvert_stream stream, culvert_sparse a, culvert_array diagonal) {
    return guard(library::sparse, __func__,
                 [&] { sparse::diagonal(*use(stream), *use(a, "a"), *use(diagonal, "diagonal")); });
}

culvert_status culvert_sparse_solve_triangular(culvert_stream stream, culvert_triangle triangle, culvert_sparse a,
                                               culvert_form form, culvert_array b, culvert_options options,
                                               culvert_array* x) {
    return produce(
        library::sparse, __func__, stream,
        [&](Stream& on, Result made) {
            expect_none(options);
            sparse::solve_triangular(on, blas::to_part(triangle), *use(a, "a"), sparse::to_form(form), *use(b, "b"),
                                     made);
        },
        x);
}

culvert_status culvert_sparse_solve_triangular_into(culvert_stream stream, culvert_triangle triangle, culvert_sparse a,
                                                    culvert_form form, culvert_array b, culvert_options options,
                                                    culvert_array x) {
    return guard(library::sparse, __func__, [&] {
        expect_none(options);
        sparse::solve_triangular(*use(stream), blas::to_part(triangle), *use(a, "a"), sparse::to_form(form),
                                 *use(b, "b"), *use(x, "x"));
    });
}

culvert_status culvert_sparse_to_csr(culvert_stream stream, culvert_sparse a, culvert_array* offsets,
                                     culvert_array* column_indices, culvert_array* values) {
    return produce(
        library::sparse, __func__, stream, [&](Stream& on, auto... made) { sparse::to_csr(on, *use(a, "a"), made...); },
        offsets, column_indices, values);
}

culvert_status culvert_sparse_to_csr_into(culvert_stream stream, culvert_sparse a, culvert_array offsets,
                                          culvert_array column_indices, culvert_array values) {
    return guard(library::sparse, __func__, [&] {
        sparse::to_csr(*use(stream), *use(a, "a"), *use(offsets, "offsets"), *use(column_indices, "column_indices"),
                       *use(values, "values"));
    });
}

culvert_status culvert_sparse_to_coo(culvert_stream stream, culvert_sparse a, culvert_array* row_indices,
                                     culvert_array* column_indices, culvert_array* values) {
    return produce(
        library::sparse, __func__, stream, [&](Stream& on, auto... made) { sparse::to_coo(on, *use(a, "a"), made...); },
        row_indices, column_indices, values);
}

culvert_status culvert_sparse_to_coo_into(culvert_stream stream, culvert_sparse a, culvert_array row_indices,
                                          culvert_array column_indices, culvert_array values) {
    return guard(library::sparse, __func__, [&] {
        sparse::to_coo(*use(stream), *use(a, "a"), *use(row_indices, "row_indices"),
                       *use(column_indices, "column_indices"), *use(values, "values"));
    });
}
