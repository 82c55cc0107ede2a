/*
 * The solver library's dense algebra. Each function waits, leaves its inputs as they are, and refuses a matrix that
 * holds NaN or infinity. Below, `a` is m×n, and k is the smaller of m and n. Except for LU, least squares and a single
 * determinant, it may be a stack of such matrices along more leading axes, which the results then have too. The
 * position of an error is then the first matrix that was refused, in row-major order.
 *
 * @methods Solver
 * @async
 * @param a the matrix
 * @param b the right-hand sides
 * @param x the solution
 */
#ifndef CULVERT_DENSE_H
#define CULVERT_DENSE_H

#include "blas.h"
#include "types.h"

/*
 * The modes of a routine of dense algebra, which refuses any that it lacks.
 * @named DenseOptions
 */
enum culvert_dense_option {
    /** (bool) For QR and the SVD: whether the orthogonal factors are square. By default they are thin. */
    CULVERT_OPTION_FULL = 210,
    /**
     * (culvert_triangle) For Cholesky's factor and eigh: the one triangle to read, CULVERT_TRIANGLE_LOWER or
     * CULVERT_TRIANGLE_UPPER. By default both are read, and a matrix that is not symmetric or Hermitian is refused.
     */
    CULVERT_OPTION_TRIANGLE = 211,
    /**
     * (real) For least squares, a rank and a pseudo-inverse: singular values up to this share of the largest count as
     * zero. By default it is 4√k epsilons, and at least 8, where k is the length of the shorter side. Least squares
     * then first scales the lines of that side to like sizes.
     */
    CULVERT_OPTION_RANK_TOLERANCE = 212
};

/**
 * Makes the LU factors of any m×n matrix, singular or not, where k is the smaller of m and n. Row p[i] of `a` is row i
 * of l u.
 * @record LuFactors The LU factors of an m×n matrix, where k is the smaller of m and n.
 * @param p (int64) the row numbers: row p[i] of the matrix is row i of l u
 * @param l the m×k lower triangular factor, with a diagonal of ones
 * @param u the k×n upper triangular factor
 */
CULVERT_API culvert_status culvert_solver_lu_factors(culvert_stream stream, culvert_array a, culvert_array* p,
                                                     culvert_array* l, culvert_array* u);

/** Writes the LU factors to given arrays. */
CULVERT_API culvert_status culvert_solver_lu_factors_into(culvert_stream stream, culvert_array a, culvert_array p,
                                                          culvert_array l, culvert_array u);

/**
 * Makes the lower triangular `l` with a = l lᴴ. Its option is CULVERT_OPTION_TRIANGLE.
 * @options DenseOptions
 * @param l the lower triangular factor
 * @fails CULVERT_NOT_POSITIVE_DEFINITE if the matrix is unsymmetric or indefinite
 */
CULVERT_API culvert_status culvert_solver_cholesky_factor(culvert_stream stream, culvert_array a,
                                                          culvert_options options, culvert_array* l);

/** Writes Cholesky's factor to a given array. */
CULVERT_API culvert_status culvert_solver_cholesky_factor_into(culvert_stream stream, culvert_array a,
                                                               culvert_options options, culvert_array l);

/**
 * Makes a = q r for any m×n matrix, where k is the smaller of m and n. The factors are thin, unless CULVERT_OPTION_FULL
 * is set.
 * @options DenseOptions
 * @record QrFactors An m×n matrix as q r, where k is the smaller of m and n.
 * @param q the orthonormal columns: m×k, or in full m×m
 * @param r the upper triangular factor: k×n, or in full m×n
 */
CULVERT_API culvert_status culvert_solver_qr_factors(culvert_stream stream, culvert_array a, culvert_options options,
                                                     culvert_array* q, culvert_array* r);

/** Writes the QR factors to given arrays. */
CULVERT_API culvert_status culvert_solver_qr_factors_into(culvert_stream stream, culvert_array a,
                                                          culvert_options options, culvert_array q, culvert_array r);

/**
 * Makes the inverse of a square matrix. One that is singular to working precision is refused.
 * @param inverse the inverse
 * @fails CULVERT_SINGULAR if the matrix is singular to working precision
 */
CULVERT_API culvert_status culvert_solver_inverse(culvert_stream stream, culvert_array a, culvert_array* inverse);

/** Writes the inverse to a given array. */
CULVERT_API culvert_status culvert_solver_inverse_into(culvert_stream stream, culvert_array a, culvert_array inverse);

/** Gives the determinant of a square matrix, in double precision. It is 1 for an empty one. */
CULVERT_API culvert_status culvert_solver_determinant(culvert_stream stream, culvert_array a,
                                                      culvert_scalar* determinant);

/**
 * Gives the determinant as `sign` times e to the `logarithm`, which neither overflows nor underflows. The sign has
 * magnitude 1. If a pivot is exactly zero, the sign is 0 and the logarithm is minus infinity.
 */
CULVERT_API culvert_status culvert_solver_log_determinant(culvert_stream stream, culvert_array a, culvert_scalar* sign,
                                                          double* logarithm);

/**
 * Makes the singular value decomposition a = u diag(s) vh of any m×n matrix, where k is the smaller of m and n. It is
 * thin, unless CULVERT_OPTION_FULL is set.
 * @options DenseOptions
 * @record Svd An m×n matrix as u diag(s) vh, where k is the smaller of m and n.
 * @param u the left singular vectors, one in each column: m×k, or in full m×m
 * @param s (real) the k singular values, from the largest down
 * @param vh the conjugated right singular vectors, one in each row: k×n, or in full n×n
 */
CULVERT_API culvert_status culvert_solver_svd(culvert_stream stream, culvert_array a, culvert_options options,
                                              culvert_array* u, culvert_array* s, culvert_array* vh);

/** Writes the singular value decomposition to given arrays. */
CULVERT_API culvert_status culvert_solver_svd_into(culvert_stream stream, culvert_array a, culvert_options options,
                                                   culvert_array u, culvert_array s, culvert_array vh);

/** Makes the singular values alone, which is faster. */
CULVERT_API culvert_status culvert_solver_svd_values(culvert_stream stream, culvert_array a, culvert_array* s);

/** Writes the singular values to a given array. */
CULVERT_API culvert_status culvert_solver_svd_values_into(culvert_stream stream, culvert_array a, culvert_array s);

/**
 * Makes the eigenvalues of a symmetric or Hermitian matrix, real and rising, and its orthonormal eigenvectors, one in
 * each column. Its option is CULVERT_OPTION_TRIANGLE.
 * @options DenseOptions
 * @record Eigensystem The eigenvalues and eigenvectors of a symmetric or Hermitian matrix.
 * @param values (real) the eigenvalues, from the least up
 * @param vectors the orthonormal eigenvectors, one in each column
 */
CULVERT_API culvert_status culvert_solver_eigh(culvert_stream stream, culvert_array a, culvert_options options,
                                               culvert_array* values, culvert_array* vectors);

/** Writes the eigenvalues and eigenvectors to given arrays. */
CULVERT_API culvert_status culvert_solver_eigh_into(culvert_stream stream, culvert_array a, culvert_options options,
                                                    culvert_array values, culvert_array vectors);

/** Makes the eigenvalues alone, which is faster. */
CULVERT_API culvert_status culvert_solver_eigh_values(culvert_stream stream, culvert_array a, culvert_options options,
                                                      culvert_array* values);

/** Writes the eigenvalues to a given array. */
CULVERT_API culvert_status culvert_solver_eigh_values_into(culvert_stream stream, culvert_array a,
                                                           culvert_options options, culvert_array values);

/**
 * Makes the smallest `x` among those that minimise the length of a x - b, for a matrix of any shape and rank, and gives
 * that rank. `b` is a vector or a matrix. Its option is CULVERT_OPTION_RANK_TOLERANCE.
 */
CULVERT_API culvert_status culvert_solver_least_squares(culvert_stream stream, culvert_array a, culvert_array b,
                                                        culvert_options options, culvert_array* x, int64_t* rank);

/**
 * Writes the least-squares solution to a given array, and gives the rank.
 * @options DenseOptions
 * @param rank the matrix's rank
 */
CULVERT_API culvert_status culvert_solver_least_squares_into(culvert_stream stream, culvert_array a, culvert_array b,
                                                             culvert_options options, culvert_array x, int64_t* rank);

/**
 * Makes the solutions of many small systems a[i] x[i] = b[i], each checked as any solve is. `a` is batch×n×n, and `b`
 * is batch×n or batch×n×sides. If a system is singular, the error's position is the first such system.
 * @param a the matrices
 * @param x the solutions
 * @fails CULVERT_SINGULAR if a system is singular
 */
CULVERT_API culvert_status culvert_solver_solve_batch(culvert_stream stream, culvert_array a, culvert_array b,
                                                      culvert_options options, culvert_array* x);

/** Writes the solutions of a batch to a given array. */
CULVERT_API culvert_status culvert_solver_solve_batch_into(culvert_stream stream, culvert_array a, culvert_array b,
                                                           culvert_options options, culvert_array x);

/**
 * Factors a matrix and solves with it once. `b` is a vector, or has a right-hand side in each column. Either may be a
 * stack of matrices, whose leading axes repeat as in a formula. The matrices of a stack must be square.
 * @named solve
 * @fails CULVERT_SINGULAR if a matrix is singular to working precision
 */
CULVERT_API culvert_status culvert_solver_solve_dense(culvert_stream stream, culvert_array a, culvert_array b,
                                                      culvert_options options, culvert_array* x);

/**
 * Makes the determinant of each square matrix, in its own type.
 * @param y the determinants
 */
CULVERT_API culvert_status culvert_solver_determinants(culvert_stream stream, culvert_array a, culvert_options options,
                                                       culvert_array* y);

/**
 * Makes the determinant of each square matrix as a sign times e to a logarithm.
 * @record LogDeterminants Determinants in a form that neither overflows nor underflows.
 * @param sign numbers of magnitude 1, or 0 where a pivot is exactly zero
 * @param logarithm (real) the natural logarithms of the magnitudes
 */
CULVERT_API culvert_status culvert_solver_log_determinants(culvert_stream stream, culvert_array a,
                                                           culvert_options options, culvert_array* sign,
                                                           culvert_array* logarithm);

/**
 * Makes the solutions of a x = λ b x, where both matrices are symmetric or Hermitian and `b` is positive definite. The
 * vectors are orthonormal in the measure of `b`. Its option is CULVERT_OPTION_TRIANGLE.
 * @options DenseOptions
 * @record Eigensystem
 * @fails CULVERT_NOT_POSITIVE_DEFINITE if `b` is unsymmetric or indefinite
 * @param b the second matrix
 * @param values (real) the eigenvalues, from the least up
 * @param vectors the eigenvectors, one in each column
 */
CULVERT_API culvert_status culvert_solver_generalized_eigh(culvert_stream stream, culvert_array a, culvert_array b,
                                                           culvert_options options, culvert_array* values,
                                                           culvert_array* vectors);

/**
 * Makes the eigenvalues and right eigenvectors of any square matrix, as complex numbers in no particular order.
 * @record ComplexEigensystem The eigenvalues and right eigenvectors of a square matrix.
 * @param a (any type) the matrix
 * @param values (any type) the complex eigenvalues
 * @param vectors (any type) the complex eigenvectors, of length 1, one in each column
 */
CULVERT_API culvert_status culvert_solver_eig(culvert_stream stream, culvert_array a, culvert_options options,
                                              culvert_array* values, culvert_array* vectors);

/** Makes those eigenvalues alone, which is faster. */
CULVERT_API culvert_status culvert_solver_eig_values(culvert_stream stream, culvert_array a, culvert_options options,
                                                     culvert_array* values);

#endif
