/* The sparse library. Rows, columns and entries each number at most 2,147,483,647. Indices start at 0. */
#ifndef CULVERT_SPARSE_H
#define CULVERT_SPARSE_H

#include "blas.h"
#include "types.h"

typedef int32_t culvert_sparse_key;
enum culvert_sparse_key_value {
    /** The culvert_type of the values. */
    CULVERT_SPARSE_TYPE = 0,
    CULVERT_SPARSE_ROWS = 1,
    CULVERT_SPARSE_COLUMNS = 2,
    /** The stored positions, explicit zeros among them. */
    CULVERT_SPARSE_ENTRIES = 3
};

/**
 * Makes a sparse matrix from compressed rows in host memory. Row i has the entries from offsets[i] up to
 * offsets[i + 1], in any order, and duplicates are added. Indices are CULVERT_INT32 or CULVERT_INT64. Values are
 * float32, float64, complex64 or complex128, and must be finite.
 */
CULVERT_API culvert_status culvert_sparse_from_csr(culvert_stream stream, int64_t rows, int64_t columns,
                                                   culvert_type index_type, const void* offsets, size_t offsets_bytes,
                                                   const void* column_indices, size_t column_bytes,
                                                   culvert_type value_type, const void* values, size_t values_bytes,
                                                   culvert_sparse* matrix);

/** Makes a sparse matrix from coordinates in host memory, in any order. The rest is as for compressed rows. */
CULVERT_API culvert_status culvert_sparse_from_coo(culvert_stream stream, int64_t rows, int64_t columns,
                                                   culvert_type index_type, const void* row_indices, size_t row_bytes,
                                                   const void* column_indices, size_t column_bytes,
                                                   culvert_type value_type, const void* values, size_t values_bytes,
                                                   culvert_sparse* matrix);

/** Closes a sparse matrix. Its factorizations stay usable. */
CULVERT_API culvert_status culvert_sparse_close(culvert_sparse matrix);

/** Gives a sparse matrix's device. */
CULVERT_API culvert_status culvert_sparse_device(culvert_sparse matrix, culvert_device* device);

/** Gives a property of a sparse matrix. */
CULVERT_API culvert_status culvert_sparse_integer(culvert_sparse matrix, culvert_sparse_key key, int64_t* value);

/** Makes the product of the sparse matrix `a` and the vector `x`. */
CULVERT_API culvert_status culvert_sparse_multiply(culvert_stream stream, culvert_sparse a, culvert_array x,
                                                   culvert_array* y);

/** Sets `y` to alpha a x + beta y. With a `beta` of zero, what `y` held is not read. */
CULVERT_API culvert_status culvert_sparse_multiply_into(culvert_stream stream, culvert_scalar alpha, culvert_sparse a,
                                                        culvert_array x, culvert_scalar beta, culvert_array y);

/** Gives a norm of a sparse matrix, and waits. */
CULVERT_API culvert_status culvert_sparse_norm(culvert_stream stream, culvert_sparse a, culvert_norm norm,
                                               double* result);

/** Leaves the norm in `result`, a real one-element array of the same precision, and does not wait. */
CULVERT_API culvert_status culvert_sparse_norm_into(culvert_stream stream, culvert_sparse a, culvert_norm norm,
                                                    culvert_array result);

/** Passes the norm to a callback, and does not wait. */
CULVERT_API culvert_status culvert_sparse_norm_async(culvert_stream stream, culvert_sparse a, culvert_norm norm,
                                                     culvert_result_callback callback, void* user,
                                                     culvert_release release);

/** Makes the dense form of a sparse matrix, within the context's memory budget. */
CULVERT_API culvert_status culvert_sparse_to_dense(culvert_stream stream, culvert_sparse a, culvert_array* dense);

/** Writes the dense form of a sparse matrix to an array of its shape and type. */
CULVERT_API culvert_status culvert_sparse_to_dense_into(culvert_stream stream, culvert_sparse a, culvert_array dense);

#endif
