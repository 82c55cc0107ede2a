/*
 * The sparse library. Rows, columns and entries each number at most 2,147,483,647. Indices start at 0.
 *
 * @methods Sparse
 * @param a the sparse matrix
 * @param matrix the sparse matrix
 * @param dense the dense matrix
 */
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
    CULVERT_SPARSE_ENTRIES = 3,
    /** The values that it was made from, duplicates among them: as many as new values must number. */
    CULVERT_SPARSE_GIVEN_ENTRIES = 4
};

/*
 * How a sparse matrix enters a product or a solve.
 * @named SparseForm
 * @default CULVERT_FORM_PLAIN
 */
typedef int32_t culvert_form;
enum culvert_form_value {
    /** As it is. */
    CULVERT_FORM_PLAIN = 0,
    /** Transposed. */
    CULVERT_FORM_TRANSPOSED = 1,
    /** Conjugated. */
    CULVERT_FORM_CONJUGATED = 2,
    /** Transposed and conjugated. */
    CULVERT_FORM_ADJOINT = 3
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
                                                   culvert_options options, culvert_sparse* matrix);

/** Makes a sparse matrix from coordinates in host memory, in any order. The rest is as for compressed rows. */
CULVERT_API culvert_status culvert_sparse_from_coo(culvert_stream stream, int64_t rows, int64_t columns,
                                                   culvert_type index_type, const void* row_indices, size_t row_bytes,
                                                   const void* column_indices, size_t column_bytes,
                                                   culvert_type value_type, const void* values, size_t values_bytes,
                                                   culvert_options options, culvert_sparse* matrix);

/**
 * Makes a sparse matrix from compressed rows in vectors on the stream's device, and waits. Row i has the entries from
 * offsets[i] up to offsets[i + 1], in any order, and duplicates are added.
 * @named from_csr
 * @param rows the number of rows
 * @param columns the number of columns
 * @param offsets (any type) integers, one more than there are rows
 * @param column_indices (any type) an integer for each entry
 * @param values a finite float32, float64, complex64 or complex128 for each entry
 */
CULVERT_API culvert_status culvert_sparse_from_csr_arrays(culvert_stream stream, int64_t rows, int64_t columns,
                                                          culvert_array offsets, culvert_array column_indices,
                                                          culvert_array values, culvert_options options,
                                                          culvert_sparse* matrix);

/**
 * Makes a sparse matrix from coordinates in vectors on the stream's device, and waits. They may be in any order, and
 * duplicates are added.
 * @named from_coo
 * @param rows the number of rows
 * @param columns the number of columns
 * @param row_indices (any type) an integer for each entry
 * @param column_indices (any type) an integer for each entry
 * @param values a finite float32, float64, complex64 or complex128 for each entry
 */
CULVERT_API culvert_status culvert_sparse_from_coo_arrays(culvert_stream stream, int64_t rows, int64_t columns,
                                                          culvert_array row_indices, culvert_array column_indices,
                                                          culvert_array values, culvert_options options,
                                                          culvert_sparse* matrix);

/** Makes a sparse matrix of the elements of a dense one that are not zero, and waits. */
CULVERT_API culvert_status culvert_sparse_from_dense(culvert_stream stream, culvert_array dense,
                                                     culvert_sparse* matrix);

/**
 * Gives a matrix new values from a vector on its device, and does not wait. They are in the order of the values that it
 * was made from, and duplicates are added again. For a matrix from a file or an operation, that is the order of its
 * compressed rows. The pattern stays, zeros and all. The values are not checked, but solvers refuse NaN and infinity.
 * @param values the new values
 */
CULVERT_API culvert_status culvert_sparse_set_values(culvert_stream stream, culvert_array values,
                                                     culvert_sparse matrix);

/**
 * The same, from host memory. These values must be finite, and of the matrix's type or, if that is complex, pairs of
 * its real type. CULVERT_ANY_TYPE stands for plain bytes.
 */
CULVERT_API culvert_status culvert_sparse_upload_values(culvert_stream stream, culvert_type value_type,
                                                        const void* values, size_t values_bytes, culvert_sparse matrix);

/** Closes a sparse matrix. Its factorizations stay usable. */
CULVERT_API culvert_status culvert_sparse_close(culvert_sparse matrix);

/** Gives a sparse matrix's device. */
CULVERT_API culvert_status culvert_sparse_device(culvert_sparse matrix, culvert_device* device);

/** Gives a property of a sparse matrix. */
CULVERT_API culvert_status culvert_sparse_integer(culvert_sparse matrix, culvert_sparse_key key, int64_t* value);

/**
 * Makes the product of a form of the sparse matrix `a` and `x`, which is a vector or a dense matrix.
 * @param x a vector or a dense matrix
 * @param y the product
 */
CULVERT_API culvert_status culvert_sparse_multiply(culvert_stream stream, culvert_sparse a, culvert_form form,
                                                   culvert_array x, culvert_array* y);

/**
 * Sets `y` to alpha a x + beta y, for a form of `a`. With a `beta` of zero, what `y` held is not read.
 * @param alpha the factor of the product
 * @param beta the factor of what `y` held
 */
CULVERT_API culvert_status culvert_sparse_multiply_into(culvert_stream stream, culvert_scalar alpha, culvert_sparse a,
                                                        culvert_form form, culvert_array x, culvert_scalar beta,
                                                        culvert_array y);

/**
 * Makes the product of two sparse matrices, and waits. An entry that cancels to zero stays in the pattern.
 * @named multiply
 * @param a the left factor
 * @param b the right factor
 * @param c the product
 */
CULVERT_API culvert_status culvert_sparse_multiply_sparse(culvert_stream stream, culvert_sparse a, culvert_sparse b,
                                                          culvert_sparse* c);

/**
 * Makes alpha a + beta b, whose pattern is the union of theirs, and waits.
 * @param alpha the factor of `a`
 * @param beta the factor of `b`
 * @param b a sparse matrix of the same shape
 * @param c the sum
 */
CULVERT_API culvert_status culvert_sparse_add(culvert_stream stream, culvert_scalar alpha, culvert_sparse a,
                                              culvert_scalar beta, culvert_sparse b, culvert_sparse* c);

/**
 * Makes the transpose of a sparse matrix, as a matrix of its own, and waits.
 * @param transposed the transpose
 */
CULVERT_API culvert_status culvert_sparse_transpose(culvert_stream stream, culvert_sparse a,
                                                    culvert_sparse* transposed);

/**
 * Makes the conjugate transpose of a sparse matrix, as a matrix of its own, and waits.
 * @param adjoint the conjugate transpose
 */
CULVERT_API culvert_status culvert_sparse_adjoint(culvert_stream stream, culvert_sparse a, culvert_sparse* adjoint);

/**
 * Makes one matrix of a grid of others, and waits. `blocks` lists the grid row by row, with `block_columns` in each. A
 * null block is all zeros, and each row and column of the grid needs one that is not null, to give its size.
 */
CULVERT_API culvert_status culvert_sparse_from_blocks(culvert_stream stream, const culvert_sparse* blocks, size_t count,
                                                      int64_t block_columns, culvert_sparse* matrix);

/**
 * Makes a matrix that has only some diagonals, and waits. Each keeps its zeros as entries.
 * @param rows the number of rows
 * @param columns the number of columns
 * @param diagonals for each diagonal, a vector of its length, or one element for all of it
 * @param offsets how far each lies above the main diagonal, or below it if negative
 */
CULVERT_API culvert_status culvert_sparse_from_diagonals(culvert_stream stream, int64_t rows, int64_t columns,
                                                         const culvert_array* diagonals, size_t count,
                                                         const int64_t* offsets, size_t offset_count,
                                                         culvert_sparse* matrix);

/**
 * Makes a square matrix with a vector on its diagonal, and waits.
 * @param diagonal the vector
 */
CULVERT_API culvert_status culvert_sparse_from_diagonal(culvert_stream stream, culvert_array diagonal,
                                                        culvert_sparse* matrix);

/**
 * Makes a matrix of a run of rows and a run of columns, and waits.
 * @named submatrix
 * @param first_row the first row
 * @param end_row the row after the last
 * @param first_column the first column
 * @param end_column the column after the last
 * @param part the new matrix
 */
CULVERT_API culvert_status culvert_sparse_slice(culvert_stream stream, culvert_sparse a, int64_t first_row,
                                                int64_t end_row, int64_t first_column, int64_t end_column,
                                                culvert_sparse* part);

/**
 * Makes a matrix of some rows and columns, and waits. They may be in any order and may repeat, and a negative index
 * counts from the end.
 * @nullable rows columns
 * @param rows (any type) a vector of integers, or of a bool for each row, or null for all
 * @param columns (any type) the same for the columns
 * @param part the new matrix
 */
CULVERT_API culvert_status culvert_sparse_submatrix(culvert_stream stream, culvert_sparse a, culvert_array rows,
                                                    culvert_array columns, culvert_sparse* part);

/**
 * Makes the Kronecker product, which has a multiple of `b` in the place of each entry of `a`, and waits.
 * @param b a sparse matrix of the same type
 * @param c the product
 */
CULVERT_API culvert_status culvert_sparse_kron(culvert_stream stream, culvert_sparse a, culvert_sparse b,
                                               culvert_sparse* c);

/**
 * Makes a matrix with the same pattern, whose rows and columns are each multiplied by a factor. It does not wait.
 * @nullable row_factors column_factors
 * @param row_factors (any type) a vector with an element for each row, or null for ones. It is real if the matrix is.
 * @param column_factors (any type) the same for the columns
 * @param scaled the new matrix
 */
CULVERT_API culvert_status culvert_sparse_scale(culvert_stream stream, culvert_sparse a, culvert_array row_factors,
                                                culvert_array column_factors, culvert_sparse* scaled);

/**
 * Makes a vector of the diagonal, with zero where the matrix has no entry.
 * @param diagonal the vector of the diagonal
 */
CULVERT_API culvert_status culvert_sparse_diagonal(culvert_stream stream, culvert_sparse a, culvert_array* diagonal);

/** Writes the diagonal to a vector. */
CULVERT_API culvert_status culvert_sparse_diagonal_into(culvert_stream stream, culvert_sparse a,
                                                        culvert_array diagonal);

/**
 * Makes the solution of T x = b, where T is a form of one triangle of `a`, and `b` is a vector or a matrix. It waits to
 * check the diagonal: a zero or a missing entry there is CULVERT_SINGULAR.
 * @param b the right-hand sides
 * @param x the solution
 * @fails CULVERT_SINGULAR if the diagonal has a zero or a missing entry
 */
CULVERT_API culvert_status culvert_sparse_solve_triangular(culvert_stream stream, culvert_triangle triangle,
                                                           culvert_sparse a, culvert_form form, culvert_array b,
                                                           culvert_options options, culvert_array* x);

/** Writes the solution of T x = b to `x`, which may be `b` itself. */
CULVERT_API culvert_status culvert_sparse_solve_triangular_into(culvert_stream stream, culvert_triangle triangle,
                                                                culvert_sparse a, culvert_form form, culvert_array b,
                                                                culvert_options options, culvert_array x);

/**
 * Gives a norm of a sparse matrix, and waits.
 * @param result (real) the norm
 */
CULVERT_API culvert_status culvert_sparse_norm(culvert_stream stream, culvert_sparse a, culvert_norm norm,
                                               double* result);

/** Leaves the norm in `result`, a real one-element array of the same precision, and does not wait. */
CULVERT_API culvert_status culvert_sparse_norm_into(culvert_stream stream, culvert_sparse a, culvert_norm norm,
                                                    culvert_array result);

/** Passes the norm to a callback, and does not wait. */
CULVERT_API culvert_status culvert_sparse_norm_async(culvert_stream stream, culvert_sparse a, culvert_norm norm,
                                                     culvert_result_callback callback, void* user,
                                                     culvert_release release);

/**
 * Makes the dense form of a sparse matrix, within the context's memory budget.
 * @fails CULVERT_OVER_BUDGET if a new dense form would pass the memory budget
 */
CULVERT_API culvert_status culvert_sparse_to_dense(culvert_stream stream, culvert_sparse a, culvert_array* dense);

/** Writes the dense form of a sparse matrix to an array of its shape and type. */
CULVERT_API culvert_status culvert_sparse_to_dense_into(culvert_stream stream, culvert_sparse a, culvert_array dense);

/**
 * Makes copies of a matrix's compressed rows: int32 offsets, int32 column indices that rise in each row, and values.
 * @record CsrArrays Copies of a sparse matrix's compressed rows.
 * @param offsets (int32) the positions at which the rows start, and then the number of entries
 * @param column_indices (int32) the columns, which rise in each row
 * @param values the values
 */
CULVERT_API culvert_status culvert_sparse_to_csr(culvert_stream stream, culvert_sparse a, culvert_array* offsets,
                                                 culvert_array* column_indices, culvert_array* values);

/** Writes a matrix's compressed rows to three vectors. */
CULVERT_API culvert_status culvert_sparse_to_csr_into(culvert_stream stream, culvert_sparse a, culvert_array offsets,
                                                      culvert_array column_indices, culvert_array values);

/**
 * Makes a matrix's coordinates, in the order of its compressed rows: two vectors of int32 indices, and the values.
 * @record CooArrays Copies of a sparse matrix's coordinates, in the order of its compressed rows.
 * @param row_indices (int32) the rows
 * @param column_indices (int32) the columns
 * @param values the values
 */
CULVERT_API culvert_status culvert_sparse_to_coo(culvert_stream stream, culvert_sparse a, culvert_array* row_indices,
                                                 culvert_array* column_indices, culvert_array* values);

/** Writes a matrix's coordinates to three vectors. */
CULVERT_API culvert_status culvert_sparse_to_coo_into(culvert_stream stream, culvert_sparse a,
                                                      culvert_array row_indices, culvert_array column_indices,
                                                      culvert_array values);

#endif
