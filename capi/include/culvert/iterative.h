/*
 * The solver library's iterative methods, for square sparse matrices.
 *
 * @methods Solver
 * @param a the square sparse matrix
 * @param preconditioner the preconditioner
 */
#ifndef CULVERT_ITERATIVE_H
#define CULVERT_ITERATIVE_H

#include "types.h"

/*
 * A way to solve a square sparse system step by step.
 * @named IterativeMethod
 */
typedef int32_t culvert_iteration;
enum culvert_iteration_value {
    /** Conjugate gradients, for a symmetric or Hermitian definite matrix. */
    CULVERT_ITERATION_CG = 0,
    /** BiCGSTAB, for any square matrix. A step takes two products. */
    CULVERT_ITERATION_BICGSTAB = 1,
    /** Restarted GMRES, for any square matrix. The residual that it minimises never grows. */
    CULVERT_ITERATION_GMRES = 2,
    /** MINRES, for a symmetric or Hermitian matrix that need not be definite. It holds few vectors. */
    CULVERT_ITERATION_MINRES = 3
};

/*
 * How a preconditioner approximates its matrix.
 * @named PreconditionerKind
 * @reported
 */
typedef int32_t culvert_preconditioner_kind;
enum culvert_preconditioner_kind_value {
    /** The diagonal. */
    CULVERT_PRECONDITIONER_JACOBI = 0,
    /** Incomplete Cholesky with no fill, for a symmetric or Hermitian positive definite matrix. */
    CULVERT_PRECONDITIONER_IC0 = 1,
    /** Incomplete LU with no fill and no pivoting. */
    CULVERT_PRECONDITIONER_ILU0 = 2
};

/*
 * How to solve by iteration.
 * @named IterationOptions
 * @holds preconditioner (Preconditioner) The preconditioner, or null for none, as by default.
 * @holds progress (ProgressCallback) A callback that follows the solve and can cancel it, or null for none.
 */
enum culvert_iterative_option {
    /** (real) The most that ‖b - a x‖ / ‖b‖ may be. By default it is 1e-8, or 1e-4 in single precision. */
    CULVERT_OPTION_TOLERANCE = 220,
    /** (int64) The most steps. By default it is ten times the number of rows, and at least 1000. */
    CULVERT_OPTION_STEP_LIMIT = 221,
    /** (bool) Whether to start from what `x` holds. By default the start is zero, and `x` is not read. */
    CULVERT_OPTION_WARM_START = 222,
    /** (int32) For GMRES: the steps between restarts, from 1 to 1000, by default 30. Each holds one more vector. */
    CULVERT_OPTION_RESTART = 223,
    /** (int64) The steps between calls of the progress callback, by default 1. Each call makes a GPU wait. */
    CULVERT_OPTION_PROGRESS_STEPS = 224
};

typedef int32_t culvert_preconditioner_key;
enum culvert_preconditioner_key_value {
    /** The culvert_type of the matrix. */
    CULVERT_PRECONDITIONER_TYPE = 0,
    CULVERT_PRECONDITIONER_ROWS = 1,
    /** Its culvert_preconditioner_kind. */
    CULVERT_PRECONDITIONER_KIND = 2
};

/**
 * Solves a x = b for the vector `x`, and waits. It succeeds only if the true relative residual, computed afresh from
 * the `x` that it leaves, meets the tolerance, both as it stands and with each row divided by its largest entry. The
 * preconditioner and the callback may be null. The callback gets the method's own estimate of the residual.
 *
 * After CULVERT_NOT_CONVERGED or CULVERT_CANCELLED, `x` holds the last iterate, and the error record has the steps as
 * its position, and the true residual.
 */
CULVERT_API culvert_status culvert_solver_iterate(culvert_stream stream, culvert_iteration method, culvert_sparse a,
                                                  culvert_array b, culvert_preconditioner preconditioner,
                                                  culvert_options options, culvert_progress callback, void* user,
                                                  culvert_release release, culvert_array x, int64_t* steps,
                                                  double* residual);

/**
 * Makes a preconditioner, and waits. It serves any matrix of the same size and type, and does not need `a` to stay
 * open. If it breaks down, the status is CULVERT_SINGULAR, or CULVERT_NOT_POSITIVE_DEFINITE for IC(0), and the error's
 * position is the row.
 * @fails CULVERT_SINGULAR if Jacobi or ILU(0) breaks down
 * @fails CULVERT_NOT_POSITIVE_DEFINITE if IC(0) breaks down
 */
CULVERT_API culvert_status culvert_solver_preconditioner(culvert_stream stream, culvert_sparse a,
                                                         culvert_preconditioner_kind kind, culvert_options options,
                                                         culvert_preconditioner* preconditioner);

/**
 * Computes a preconditioner again from a matrix with the same pattern, and waits. If that fails, it stays as it was and
 * can be tried again.
 * @fails CULVERT_SINGULAR if Jacobi or ILU(0) breaks down
 * @fails CULVERT_NOT_POSITIVE_DEFINITE if IC(0) breaks down
 */
CULVERT_API culvert_status culvert_solver_refresh(culvert_stream stream, culvert_sparse a,
                                                  culvert_preconditioner preconditioner);

/**
 * Makes M⁻¹ b, where M is the preconditioner's approximation of its matrix and `b` is a vector.
 * @param b a vector
 * @param x the vector M⁻¹ b
 */
CULVERT_API culvert_status culvert_solver_precondition(culvert_stream stream, culvert_preconditioner preconditioner,
                                                       culvert_array b, culvert_array* x);

/** Writes M⁻¹ b to `x`, which may be `b` itself. */
CULVERT_API culvert_status culvert_solver_precondition_into(culvert_stream stream,
                                                            culvert_preconditioner preconditioner, culvert_array b,
                                                            culvert_array x);

/** Closes a preconditioner. */
CULVERT_API culvert_status culvert_preconditioner_close(culvert_preconditioner preconditioner);

/** Gives a preconditioner's device. */
CULVERT_API culvert_status culvert_preconditioner_device(culvert_preconditioner preconditioner, culvert_device* device);

/** Gives a property of a preconditioner. */
CULVERT_API culvert_status culvert_preconditioner_integer(culvert_preconditioner preconditioner,
                                                          culvert_preconditioner_key key, int64_t* value);

#endif
