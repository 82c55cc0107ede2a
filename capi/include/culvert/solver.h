/*
 * The solver library: factor a matrix once, then solve with it many times.
 *
 * @methods Solver
 * @async
 * @param a the matrix
 * @param factorization the factors of the matrix
 */
#ifndef CULVERT_SOLVER_H
#define CULVERT_SOLVER_H

#include "types.h"

/*
 * A way to factor a matrix.
 * @named SolverMethod
 * @reported
 * @default CULVERT_METHOD_AUTO
 */
typedef int32_t culvert_method;
enum culvert_method_value {
    /**
     * QR if the matrix is not square, Cholesky if it is Hermitian positive definite, LDL if it is sparse and symmetric
     * or Hermitian, and otherwise LU.
     */
    CULVERT_METHOD_AUTO = 0,
    /** For a symmetric or Hermitian positive definite matrix, with both triangles given. */
    CULVERT_METHOD_CHOLESKY = 1,
    /** For a square matrix, with pivoting. Where that is unstable, QR takes its place. */
    CULVERT_METHOD_LU = 2,
    /** For any shape of full rank: least squares if tall, the smallest solution if wide. */
    CULVERT_METHOD_QR = 3,
    /**
     * LDLᵀ, for any symmetric, Hermitian or complex symmetric matrix, with both triangles given. Where that is
     * unstable, QR takes its place.
     */
    CULVERT_METHOD_LDL = 4
};

/*
 * An order of elimination, which decides how large sparse factors grow.
 * @named SparseOrdering
 * @reported
 */
enum culvert_ordering_value {
    /** AMD, or dissection where its smaller factors are predicted to repay its time. This is the default. */
    CULVERT_ORDERING_AUTO = 0,
    /** The matrix's own order. */
    CULVERT_ORDERING_NONE = 1,
    /** Reverse Cuthill-McKee. */
    CULVERT_ORDERING_RCM = 2,
    /** Approximate minimum degree. */
    CULVERT_ORDERING_AMD = 3,
    /** Nested dissection by METIS, on one core. */
    CULVERT_ORDERING_METIS = 4,
    /** Culvert's own nested dissection, on all cores. */
    CULVERT_ORDERING_DISSECTION = 5
};

/*
 * How to factor a matrix.
 * @named SolverOptions
 */
enum culvert_solver_option {
    /**
     * (culvert_ordering_value) The ordering of a sparse matrix, which is automatic by default. A dense matrix has no
     * fill to reduce, and reports none.
     */
    CULVERT_OPTION_ORDERING = 200,
    /**
     * (int32) The most steps of iterative refinement in each solve, from 0 to 100, by default 4. With 0 the
     * factorization keeps no copy of the matrix, so a solve on its own device does not wait, and is not checked. The
     * factors still are.
     */
    CULVERT_OPTION_REFINEMENT_STEPS = 201
};

typedef int32_t culvert_factorization_key;
enum culvert_factorization_key_value {
    /** The culvert_type of the matrix. */
    CULVERT_FACTORIZATION_TYPE = 0,
    CULVERT_FACTORIZATION_ROWS = 1,
    CULVERT_FACTORIZATION_COLUMNS = 2,
    /** The culvert_method that was used, never the automatic one. */
    CULVERT_FACTORIZATION_METHOD = 3,
    /** The culvert_ordering_value that was used, never the automatic one. */
    CULVERT_FACTORIZATION_ORDERING = 4,
    /** The numbers stored in the factors. */
    CULVERT_FACTORIZATION_ENTRIES = 5,
    /**
     * How often a sparse pattern has been ordered and analysed for it. Refactoring adds none unless it needs another
     * method or other pivots, or the automatic ordering comes to try dissection.
     */
    CULVERT_FACTORIZATION_ANALYSES = 6
};

/**
 * Factors a dense matrix, and waits. The matrix is left as it is. It is singular, and refused, if its estimated
 * reciprocal condition after row and column scaling is below the epsilon of its type, or close to that and it has a
 * null vector.
 * @named factor
 * @options SolverOptions
 * @fails CULVERT_SINGULAR if the matrix is singular to working precision
 * @fails CULVERT_NOT_POSITIVE_DEFINITE if Cholesky was asked for, and the matrix is unsymmetric or indefinite
 */
CULVERT_API culvert_status culvert_solver_factor_dense(culvert_stream stream, culvert_array a, culvert_method method,
                                                       culvert_options options, culvert_factorization* factorization);

/**
 * Factors a sparse matrix, and waits. Factors predicted to pass the memory budget are refused before they are made.
 * @named factor
 * @options SolverOptions
 * @fails CULVERT_SINGULAR if the matrix is singular to working precision
 * @fails CULVERT_NOT_POSITIVE_DEFINITE if Cholesky was asked for, and the matrix is unsymmetric or indefinite
 * @fails CULVERT_OVER_BUDGET if the factors would pass the memory budget
 */
CULVERT_API culvert_status culvert_solver_factor_sparse(culvert_stream stream, culvert_sparse a, culvert_method method,
                                                        culvert_options options, culvert_factorization* factorization);

/**
 * Replaces a factorization's factors by those of a dense matrix of the same shape and type, with the method and options
 * that it was made with, and waits. If that fails, it keeps its old factors and can be tried again.
 * @named refactor
 * @fails CULVERT_SINGULAR if the matrix is singular to working precision
 * @fails CULVERT_NOT_POSITIVE_DEFINITE if Cholesky was asked for, and the matrix is unsymmetric or indefinite
 */
CULVERT_API culvert_status culvert_solver_refactor_dense(culvert_stream stream, culvert_array a,
                                                         culvert_factorization factorization);

/**
 * Replaces a factorization's factors by those of a sparse matrix with the same pattern, whose ordering and analysis are
 * used again, and waits. After many calls the automatic ordering may move to a better order. If a call fails, the
 * factorization keeps its old factors and can be tried again.
 * @named refactor
 * @fails CULVERT_SINGULAR if the matrix is singular to working precision
 * @fails CULVERT_NOT_POSITIVE_DEFINITE if Cholesky was asked for, and the matrix is unsymmetric or indefinite
 */
CULVERT_API culvert_status culvert_solver_refactor_sparse(culvert_stream stream, culvert_sparse a,
                                                          culvert_factorization factorization);

/**
 * Makes the solution of A x = b, and checks it: by least squares if A is tall, and the smallest if it is wide. `b` is a
 * vector, or a matrix with one right-hand side in each column, and must be finite. If the factors prove unstable, QR's
 * replace them.
 * @param b the right-hand sides
 * @param x the solution
 */
CULVERT_API culvert_status culvert_solver_solve(culvert_stream stream, culvert_factorization factorization,
                                                culvert_array b, culvert_options options, culvert_array* x);

/** Writes the solution of A x = b to `x`, which may be `b` itself. */
CULVERT_API culvert_status culvert_solver_solve_into(culvert_stream stream, culvert_factorization factorization,
                                                     culvert_array b, culvert_options options, culvert_array x);

/**
 * Makes the solution of Aᵀ x = b with the factors of A, and checks it. The first such solve keeps a transposed copy of
 * a sparse matrix for that.
 */
CULVERT_API culvert_status culvert_solver_solve_transposed(culvert_stream stream, culvert_factorization factorization,
                                                           culvert_array b, culvert_options options, culvert_array* x);

/** Writes the solution of Aᵀ x = b to `x`, which may be `b` itself. */
CULVERT_API culvert_status culvert_solver_solve_transposed_into(culvert_stream stream,
                                                                culvert_factorization factorization, culvert_array b,
                                                                culvert_options options, culvert_array x);

/** Makes the solution of Aᴴ x = b with the factors of A, where Aᴴ is its conjugate transpose, and checks it. */
CULVERT_API culvert_status culvert_solver_solve_adjoint(culvert_stream stream, culvert_factorization factorization,
                                                        culvert_array b, culvert_options options, culvert_array* x);

/** Writes the solution of Aᴴ x = b to `x`, which may be `b` itself. */
CULVERT_API culvert_status culvert_solver_solve_adjoint_into(culvert_stream stream, culvert_factorization factorization,
                                                             culvert_array b, culvert_options options, culvert_array x);

/** Closes a factorization. */
CULVERT_API culvert_status culvert_factorization_close(culvert_factorization factorization);

/** Gives a property of a factorization. */
CULVERT_API culvert_status culvert_factorization_integer(culvert_factorization factorization,
                                                         culvert_factorization_key key, int64_t* value);

/** Gives the estimated reciprocal condition, in the 1-norm, of the scaled matrix. */
CULVERT_API culvert_status culvert_factorization_reciprocal_condition(culvert_factorization factorization,
                                                                      double* value);

/**
 * Gives the determinant of a square matrix from its factors, as `sign` times e to the `logarithm`, and waits. The sign
 * has magnitude 1.
 */
CULVERT_API culvert_status culvert_factorization_log_determinant(culvert_factorization factorization,
                                                                 culvert_scalar* sign, double* logarithm);

/**
 * Gives the numbers of positive and of negative eigenvalues of a real symmetric or a Hermitian matrix, whose method was
 * Cholesky or LDL. None is zero, since a singular matrix is refused.
 */
CULVERT_API culvert_status culvert_factorization_inertia(culvert_factorization factorization, int64_t* positive,
                                                         int64_t* negative);

/** Gives the device whose arrays a factorization solves with. */
CULVERT_API culvert_status culvert_factorization_device(culvert_factorization factorization, culvert_device* device);

/** Gives the device that did the arithmetic. QR with pivoting always runs on the CPU. */
CULVERT_API culvert_status culvert_factorization_ran_on(culvert_factorization factorization, culvert_device* device);

/** Says why the method was used, and which one it replaced, if any. */
CULVERT_API culvert_status culvert_factorization_reason(culvert_factorization factorization, const char** text);

#endif
