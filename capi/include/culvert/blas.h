/* The blas library. Its arrays are float32, float64, complex64 or complex128, all of one type, in any layout. */
#ifndef CULVERT_BLAS_H
#define CULVERT_BLAS_H

#include "types.h"

typedef int32_t culvert_norm;
enum culvert_norm_value {
    /** The sum of a vector's magnitudes, or the largest such sum over a matrix's columns. */
    CULVERT_NORM_ONE = 0,
    /** The square root of the sum of squared magnitudes: a vector's length. */
    CULVERT_NORM_FROBENIUS = 1,
    /** A vector's largest magnitude, or the largest sum of magnitudes over a matrix's rows. */
    CULVERT_NORM_INFINITY = 2,
    /** The largest magnitude of any element. */
    CULVERT_NORM_MAX = 3
};

/** Multiplies every element of the vector `x` by `alpha`, in place. */
CULVERT_API culvert_status culvert_blas_scal(culvert_stream stream, culvert_scalar alpha, culvert_array x);

/** Adds `alpha` times the vector `x` to the vector `y`. */
CULVERT_API culvert_status culvert_blas_axpy(culvert_stream stream, culvert_scalar alpha, culvert_array x,
                                             culvert_array y);

/** Gives the sum of the products of two vectors' elements, and waits. For the inner product, conjugate `x`. */
CULVERT_API culvert_status culvert_blas_dot(culvert_stream stream, culvert_array x, culvert_array y,
                                            culvert_scalar* result);

/** Leaves the dot product in `result`, a one-element array of the vectors' type, and does not wait. */
CULVERT_API culvert_status culvert_blas_dot_into(culvert_stream stream, culvert_array x, culvert_array y,
                                                 culvert_array result);

/** Passes the dot product to a callback, and does not wait. */
CULVERT_API culvert_status culvert_blas_dot_async(culvert_stream stream, culvert_array x, culvert_array y,
                                                  culvert_result_callback callback, void* user,
                                                  culvert_release release);

/** Gives the Euclidean length of the vector `x`, and waits. */
CULVERT_API culvert_status culvert_blas_nrm2(culvert_stream stream, culvert_array x, double* result);

/** Leaves the length in `result`, a real one-element array of the vector's precision, and does not wait. */
CULVERT_API culvert_status culvert_blas_nrm2_into(culvert_stream stream, culvert_array x, culvert_array result);

/** Passes the length to a callback, and does not wait. */
CULVERT_API culvert_status culvert_blas_nrm2_async(culvert_stream stream, culvert_array x,
                                                   culvert_result_callback callback, void* user,
                                                   culvert_release release);

/** Gives a norm of a vector or a matrix, and waits. It is NaN if an element is. */
CULVERT_API culvert_status culvert_blas_norm(culvert_stream stream, culvert_array a, culvert_norm norm, double* result);

/** Leaves the norm in `result`, a real one-element array of the same precision, and does not wait. */
CULVERT_API culvert_status culvert_blas_norm_into(culvert_stream stream, culvert_array a, culvert_norm norm,
                                                  culvert_array result);

/** Passes the norm to a callback, and does not wait. */
CULVERT_API culvert_status culvert_blas_norm_async(culvert_stream stream, culvert_array a, culvert_norm norm,
                                                   culvert_result_callback callback, void* user,
                                                   culvert_release release);

/** Makes the product of the matrix `a` and the vector `x`. */
CULVERT_API culvert_status culvert_blas_gemv(culvert_stream stream, culvert_array a, culvert_array x, culvert_array* y);

/** Sets `y` to alpha a x + beta y. With a `beta` of zero, what `y` held is not read. */
CULVERT_API culvert_status culvert_blas_gemv_into(culvert_stream stream, culvert_scalar alpha, culvert_array a,
                                                  culvert_array x, culvert_scalar beta, culvert_array y);

#endif
