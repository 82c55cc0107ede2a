/*
 * The blas library. A call's arrays are float32, float64, complex64 or complex128, all of one type, in any layout. To
 * transpose or conjugate an operand, pass that view of it. Where a coefficient is zero, what it multiplies is not used,
 * so a NaN there does not spread; scal alone multiplies.
 *
 * gemm, gemv, dot and nrm2 also take float16 and bfloat16. Their sums, coefficients and results are then float32.
 *
 * @methods Blas
 * @param alpha the factor of the operand, or of the product
 * @param beta the factor of what the output held, which is not read if this is zero
 * @param x a vector
 * @param y a vector of the same length
 * @param a the matrix
 * @param b the other matrix
 * @param c the matrix that is updated
 */
#ifndef CULVERT_BLAS_H
#define CULVERT_BLAS_H

#include "types.h"

/*
 * A norm of a vector or a matrix.
 * @named NormKind
 */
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

/*
 * Which part of a square matrix is used. The rest is neither read nor changed.
 * @named Triangle
 */
typedef int32_t culvert_triangle;
enum culvert_triangle_value {
    /** The diagonal and what lies below it. */
    CULVERT_TRIANGLE_LOWER = 0,
    /** The diagonal and what lies above it. */
    CULVERT_TRIANGLE_UPPER = 1,
    /** For a triangular matrix only: what lies below the diagonal, which is taken to be ones. */
    CULVERT_TRIANGLE_UNIT_LOWER = 2,
    /** For a triangular matrix only: what lies above the diagonal, which is taken to be ones. */
    CULVERT_TRIANGLE_UNIT_UPPER = 3
};

/*
 * Where the square matrix `a` stands in a product.
 * @named ProductSide
 */
typedef int32_t culvert_side;
enum culvert_side_value {
    /** The product is a b. */
    CULVERT_SIDE_LEFT = 0,
    /** The product is b a. */
    CULVERT_SIDE_RIGHT = 1
};

/*
 * The modes of a BLAS routine, which refuses any that it lacks.
 * @named BlasOptions
 */
enum culvert_blas_option {
    /**
     * (bool) For gemm, convolution and the linear layer: whether a GPU that has TF32 may round float32 and complex64
     * inputs to 10 bits of fraction, which is several times as fast. Other types and devices keep full precision. It is
     * off by default.
     */
    CULVERT_OPTION_TF32 = 300,
    /**
     * (bool) For trsv and trsm: whether to wait and refuse a zero on the diagonal as CULVERT_SINGULAR, as by default.
     * Without that the call can be recorded in a graph, and such a zero gives infinity or NaN.
     */
    CULVERT_OPTION_CHECK_DIAGONAL = 301
};

/** Multiplies every element of the vector `x` by `alpha`, in place. */
CULVERT_API culvert_status culvert_blas_scal(culvert_stream stream, culvert_scalar alpha, culvert_array x);

/** Adds `alpha` times the vector `x` to the vector `y`. */
CULVERT_API culvert_status culvert_blas_axpy(culvert_stream stream, culvert_scalar alpha, culvert_array x,
                                             culvert_array y);

/** Exchanges the elements of two vectors. */
CULVERT_API culvert_status culvert_blas_swap(culvert_stream stream, culvert_array x, culvert_array y);

/**
 * Rotates two vectors in place: x becomes c x + s y, and y becomes c y - conj(s) x. `c` is real.
 * @param c (real) the cosine
 * @param s the sine
 */
CULVERT_API culvert_status culvert_blas_rot(culvert_stream stream, culvert_scalar c, culvert_scalar s, culvert_array x,
                                            culvert_array y);

/** Gives the sum of the products of two vectors' elements, and waits. For the inner product, conjugate `x`. */
CULVERT_API culvert_status culvert_blas_dot(culvert_stream stream, culvert_array x, culvert_array y,
                                            culvert_scalar* result);

/**
 * Leaves the dot product in `result`, a one-element array of the result's type, and does not wait.
 * @param result the array for the dot product
 */
CULVERT_API culvert_status culvert_blas_dot_into(culvert_stream stream, culvert_array x, culvert_array y,
                                                 culvert_array result);

/** Passes the dot product to a callback, and does not wait. */
CULVERT_API culvert_status culvert_blas_dot_async(culvert_stream stream, culvert_array x, culvert_array y,
                                                  culvert_result_callback callback, void* user,
                                                  culvert_release release);

/**
 * Gives the Euclidean length of the vector `x`, and waits.
 * @param result (real) the length
 */
CULVERT_API culvert_status culvert_blas_nrm2(culvert_stream stream, culvert_array x, double* result);

/** Leaves the length in `result`, a real one-element array of the vector's precision, and does not wait. */
CULVERT_API culvert_status culvert_blas_nrm2_into(culvert_stream stream, culvert_array x, culvert_array result);

/** Passes the length to a callback, and does not wait. */
CULVERT_API culvert_status culvert_blas_nrm2_async(culvert_stream stream, culvert_array x,
                                                   culvert_result_callback callback, void* user,
                                                   culvert_release release);

/**
 * Gives the sum of the sizes of a vector's elements, and waits. As in BLAS, a complex size is |re| + |im|.
 * @param result (real) the sum
 */
CULVERT_API culvert_status culvert_blas_asum(culvert_stream stream, culvert_array x, double* result);

/** Leaves the sum in `result`, a real one-element array of the vector's precision, and does not wait. */
CULVERT_API culvert_status culvert_blas_asum_into(culvert_stream stream, culvert_array x, culvert_array result);

/** Passes the sum to a callback, and does not wait. */
CULVERT_API culvert_status culvert_blas_asum_async(culvert_stream stream, culvert_array x,
                                                   culvert_result_callback callback, void* user,
                                                   culvert_release release);

/**
 * Gives the index, from 0, of the first element of largest size as asum measures it, or of the first NaN, and waits. It
 * is -1 for an empty vector.
 * @param result (int64) the index
 */
CULVERT_API culvert_status culvert_blas_iamax(culvert_stream stream, culvert_array x, int64_t* result);

/** Leaves the index in `result`, a one-element int64 array, and does not wait. */
CULVERT_API culvert_status culvert_blas_iamax_into(culvert_stream stream, culvert_array x, culvert_array result);

/** Passes the index to a callback, and does not wait. */
CULVERT_API culvert_status culvert_blas_iamax_async(culvert_stream stream, culvert_array x,
                                                    culvert_result_callback callback, void* user,
                                                    culvert_release release);

/**
 * Gives the index, from 0, of the first element of smallest size as asum measures it, or of the first NaN, and waits.
 * It is -1 for an empty vector.
 * @param result (int64) the index
 */
CULVERT_API culvert_status culvert_blas_iamin(culvert_stream stream, culvert_array x, int64_t* result);

/** Leaves the index in `result`, a one-element int64 array, and does not wait. */
CULVERT_API culvert_status culvert_blas_iamin_into(culvert_stream stream, culvert_array x, culvert_array result);

/** Passes the index to a callback, and does not wait. */
CULVERT_API culvert_status culvert_blas_iamin_async(culvert_stream stream, culvert_array x,
                                                    culvert_result_callback callback, void* user,
                                                    culvert_release release);

/**
 * Gives a norm of a vector or a matrix, and waits. It is NaN if an element is.
 * @param a a vector or a matrix
 * @param result (real) the norm
 */
CULVERT_API culvert_status culvert_blas_norm(culvert_stream stream, culvert_array a, culvert_norm norm, double* result);

/** Leaves the norm in `result`, a real one-element array of the same precision, and does not wait. */
CULVERT_API culvert_status culvert_blas_norm_into(culvert_stream stream, culvert_array a, culvert_norm norm,
                                                  culvert_array result);

/** Passes the norm to a callback, and does not wait. */
CULVERT_API culvert_status culvert_blas_norm_async(culvert_stream stream, culvert_array a, culvert_norm norm,
                                                   culvert_result_callback callback, void* user,
                                                   culvert_release release);

/**
 * Makes the product of the matrix `a` and the vector `x`.
 * @param x a vector with an element for each column
 * @param y the product, with an element for each row
 */
CULVERT_API culvert_status culvert_blas_gemv(culvert_stream stream, culvert_array a, culvert_array x, culvert_array* y);

/** Sets `y` to alpha a x + beta y. With a `beta` of zero, what `y` held is not read. */
CULVERT_API culvert_status culvert_blas_gemv_into(culvert_stream stream, culvert_scalar alpha, culvert_array a,
                                                  culvert_array x, culvert_scalar beta, culvert_array y);

/**
 * Adds `alpha` times the outer product of the vectors `x` and `y` to the matrix `a`. For x yᴴ, conjugate `y`.
 * @param x a vector with an element for each row
 * @param y a vector with an element for each column
 * @param a the matrix that is updated
 */
CULVERT_API culvert_status culvert_blas_ger(culvert_stream stream, culvert_scalar alpha, culvert_array x,
                                            culvert_array y, culvert_array a);

/** Sets the vector `y` to alpha a x + beta y, where `a` is one triangle of a symmetric matrix. */
CULVERT_API culvert_status culvert_blas_symv(culvert_stream stream, culvert_triangle triangle, culvert_scalar alpha,
                                             culvert_array a, culvert_array x, culvert_scalar beta, culvert_array y);

/**
 * Sets the vector `y` to alpha a x + beta y, where `a` is one triangle of a Hermitian matrix, whose diagonal is taken
 * to be real.
 */
CULVERT_API culvert_status culvert_blas_hemv(culvert_stream stream, culvert_triangle triangle, culvert_scalar alpha,
                                             culvert_array a, culvert_array x, culvert_scalar beta, culvert_array y);

/** Replaces the vector `x` by a x, where `a` is triangular. */
CULVERT_API culvert_status culvert_blas_trmv(culvert_stream stream, culvert_triangle triangle, culvert_array a,
                                             culvert_array x);

/**
 * Replaces the vector `x` by a⁻¹ x, where `a` is triangular. Unless CULVERT_OPTION_CHECK_DIAGONAL is off, it waits.
 * @options BlasOptions
 * @fails CULVERT_SINGULAR if the diagonal is checked, as by default, and has a zero
 */
CULVERT_API culvert_status culvert_blas_trsv(culvert_stream stream, culvert_triangle triangle, culvert_array a,
                                             culvert_options options, culvert_array x);

/**
 * Makes the product of two matrices. An operand with three axes is a batch of matrices along its first, and so is the
 * result. A matrix, or a batch of one, serves every product of the other operand's batch. Its option is
 * CULVERT_OPTION_TF32.
 * @param a the left factor
 * @param b the right factor
 * @param c the product
 * @options BlasOptions
 */
CULVERT_API culvert_status culvert_blas_gemm(culvert_stream stream, culvert_array a, culvert_array b,
                                             culvert_options options, culvert_array* c);

/** Sets `c` to alpha a b + beta c, for matrices or batches as gemm takes them. */
CULVERT_API culvert_status culvert_blas_gemm_into(culvert_stream stream, culvert_scalar alpha, culvert_array a,
                                                  culvert_array b, culvert_scalar beta, culvert_options options,
                                                  culvert_array c);

/**
 * Sets each c[i] to alpha a[i] b[i] + beta c[i], for three lists of matrices of one length and type. The shapes may
 * differ, but products that are all alike in shape and layout run as one batch. No output may overlap another output, a
 * coefficient or any input.
 * @named gemm
 * @param a the left factors
 * @param b the right factors
 * @param c the products
 */
CULVERT_API culvert_status culvert_blas_gemm_lists(culvert_stream stream, culvert_scalar alpha, const culvert_array* a,
                                                   size_t a_count, const culvert_array* b, size_t b_count,
                                                   culvert_scalar beta, culvert_options options, const culvert_array* c,
                                                   size_t c_count);

/** Sets `c` to alpha a b + beta c, or alpha b a + beta c, where `a` is one triangle of a symmetric matrix. */
CULVERT_API culvert_status culvert_blas_symm(culvert_stream stream, culvert_side side, culvert_triangle triangle,
                                             culvert_scalar alpha, culvert_array a, culvert_array b,
                                             culvert_scalar beta, culvert_options options, culvert_array c);

/**
 * Sets `c` to alpha a b + beta c, or alpha b a + beta c, where `a` is one triangle of a Hermitian matrix, whose
 * diagonal is taken to be real.
 */
CULVERT_API culvert_status culvert_blas_hemm(culvert_stream stream, culvert_side side, culvert_triangle triangle,
                                             culvert_scalar alpha, culvert_array a, culvert_array b,
                                             culvert_scalar beta, culvert_options options, culvert_array c);

/** Sets one triangle of `c` to alpha a aᵀ + beta c. For aᵀ a, transpose `a`. */
CULVERT_API culvert_status culvert_blas_syrk(culvert_stream stream, culvert_triangle triangle, culvert_scalar alpha,
                                             culvert_array a, culvert_scalar beta, culvert_options options,
                                             culvert_array c);

/**
 * Sets one triangle of `c` to alpha a aᴴ + beta c. The coefficients are real, and the diagonal becomes real.
 * @param alpha (real) the factor of the product
 * @param beta (real) the factor of what `c` held, which is not read if this is zero
 */
CULVERT_API culvert_status culvert_blas_herk(culvert_stream stream, culvert_triangle triangle, culvert_scalar alpha,
                                             culvert_array a, culvert_scalar beta, culvert_options options,
                                             culvert_array c);

/** Replaces the matrix `b` by alpha a b, or alpha b a, where `a` is triangular. */
CULVERT_API culvert_status culvert_blas_trmm(culvert_stream stream, culvert_side side, culvert_triangle triangle,
                                             culvert_scalar alpha, culvert_array a, culvert_options options,
                                             culvert_array b);

/**
 * Replaces the matrix `b` by alpha a⁻¹ b, or alpha b a⁻¹, where `a` is triangular. Unless
 * CULVERT_OPTION_CHECK_DIAGONAL is off, it waits.
 * @options BlasOptions
 * @fails CULVERT_SINGULAR if the diagonal is checked, as by default, and has a zero
 */
CULVERT_API culvert_status culvert_blas_trsm(culvert_stream stream, culvert_side side, culvert_triangle triangle,
                                             culvert_scalar alpha, culvert_array a, culvert_options options,
                                             culvert_array b);

/**
 * Makes alpha a + beta b, for two arrays of one shape.
 * @param alpha the factor of `a`
 * @param beta the factor of `b`
 * @param c the sum
 */
CULVERT_API culvert_status culvert_blas_geam(culvert_stream stream, culvert_scalar alpha, culvert_array a,
                                             culvert_scalar beta, culvert_array b, culvert_array* c);

/** Sets `c` to alpha a + beta b. */
CULVERT_API culvert_status culvert_blas_geam_into(culvert_stream stream, culvert_scalar alpha, culvert_array a,
                                                  culvert_scalar beta, culvert_array b, culvert_array c);

#endif
