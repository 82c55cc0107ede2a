/*
 * Norms, and what follows from the decompositions of a matrix. Any axes before the last two form a stack of matrices.
 * Integers count as float64. Whatever needs singular values or an inverse waits, and refuses NaN and infinity.
 *
 * @methods Solver
 * @param a (any type) the matrices
 */
#ifndef CULVERT_LINALG_H
#define CULVERT_LINALG_H

#include "dense.h"
#include "map.h"

/*
 * A measure of a matrix.
 * @named MatrixNormKind
 * @default CULVERT_MATRIX_NORM_FROBENIUS
 */
typedef int32_t culvert_matrix_norm;
enum culvert_matrix_norm_value {
    /** The square root of the sum of the squared magnitudes. */
    CULVERT_MATRIX_NORM_FROBENIUS = 0,
    /** The sum of the singular values. */
    CULVERT_MATRIX_NORM_NUCLEAR = 1,
    /** The largest sum of a column's magnitudes. */
    CULVERT_MATRIX_NORM_ONE = 2,
    /** The least sum of a column's magnitudes. */
    CULVERT_MATRIX_NORM_MINUS_ONE = 3,
    /** The largest singular value. */
    CULVERT_MATRIX_NORM_TWO = 4,
    /** The least singular value. */
    CULVERT_MATRIX_NORM_MINUS_TWO = 5,
    /** The largest sum of a row's magnitudes. */
    CULVERT_MATRIX_NORM_INFINITY = 6,
    /** The least sum of a row's magnitudes. */
    CULVERT_MATRIX_NORM_MINUS_INFINITY = 7
};

/**
 * Makes the norm over some axes, or with none given, over all. No power on the way overflows.
 * @instance
 * @options MathOptions
 * @param x (any type) the vectors
 * @param order the power: 2 for the length, infinity for the largest magnitude, or 0 to count what is not zero
 * @param axes the axes to reduce, or none for all
 * @param y (any type) the real norms
 */
CULVERT_API culvert_status culvert_solver_vector_norm(culvert_stream stream, culvert_array x, double order,
                                                      const int64_t* axes, size_t rank, culvert_options options,
                                                      culvert_array* y);

/**
 * Makes a norm of each matrix.
 * @instance
 * @options MathOptions
 * @param y (any type) the real norms
 */
CULVERT_API culvert_status culvert_solver_matrix_norm(culvert_stream stream, culvert_array a, culvert_matrix_norm kind,
                                                      culvert_options options, culvert_array* y);

/**
 * Makes a whole power of each square matrix. A negative one is that of the inverse.
 * @instance
 * @fails CULVERT_SINGULAR if the exponent is negative and a matrix is singular
 * @param exponent the power
 * @param y (any type) the powers
 */
CULVERT_API culvert_status culvert_solver_matrix_power(culvert_stream stream, culvert_array a, int64_t exponent,
                                                       culvert_options options, culvert_array* y);

/**
 * Counts the singular values of each matrix that are above CULVERT_OPTION_RANK_TOLERANCE.
 * @instance
 * @options DenseOptions
 * @param y (int64) the ranks
 */
CULVERT_API culvert_status culvert_solver_matrix_rank(culvert_stream stream, culvert_array a, culvert_options options,
                                                      culvert_array* y);

/**
 * Makes the pseudo-inverse of each matrix, from its singular values above CULVERT_OPTION_RANK_TOLERANCE.
 * @instance
 * @options DenseOptions
 * @param y (any type) the pseudo-inverses
 */
CULVERT_API culvert_status culvert_solver_pinv(culvert_stream stream, culvert_array a, culvert_options options,
                                               culvert_array* y);

#endif
