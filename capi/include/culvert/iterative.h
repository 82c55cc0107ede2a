/*
 * The solver library's iterative methods, for sparse matrices and operators.
 *
 * @methods Solver
 * @param a the square sparse matrix
 * @param preconditioner the preconditioner
 */
#ifndef CULVERT_ITERATIVE_H
#define CULVERT_ITERATIVE_H

#include "types.h"

/*
 * A way to solve a large system step by step.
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
    CULVERT_ITERATION_MINRES = 3,
    /** Flexible GMRES, for a preconditioner that changes from step to step. It holds twice as many vectors. */
    CULVERT_ITERATION_FGMRES = 4,
    /** LSMR, for the least-squares solution with a matrix of any shape and rank. A step takes two products. */
    CULVERT_ITERATION_LSMR = 5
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
    CULVERT_PRECONDITIONER_ILU0 = 2,
    /** Algebraic multigrid, for diffusion, convection, elasticity and graphs. Its steps hardly grow with the size. */
    CULVERT_PRECONDITIONER_AMG = 3,
    /** The square blocks along the diagonal. */
    CULVERT_PRECONDITIONER_BLOCK_JACOBI = 4,
    /** A whole factorization, which pays in single precision, or for other matrices that are near its own. */
    CULVERT_PRECONDITIONER_FACTORIZATION = 5
};

/*
 * How incomplete factors are made and applied.
 * @named TriangularSolves
 */
typedef int32_t culvert_triangular_solves;
enum culvert_triangular_solves_value {
    /** Approximately on a GPU, unless the matrix is small or a narrow band, or that breaks down. Otherwise exactly. */
    CULVERT_TRIANGULAR_SOLVES_AUTO = 0,
    /** By substitution, in which each row waits for earlier ones. It takes fewer steps, but each is slow on a GPU. */
    CULVERT_TRIANGULAR_SOLVES_EXACT = 1,
    /** By products with approximate inverses of the factors, in which all rows work at once. */
    CULVERT_TRIANGULAR_SOLVES_APPROXIMATE = 2
};

/*
 * How to make a preconditioner. Each kind refuses the options of the others.
 * @named PreconditionerOptions
 */
enum culvert_preconditioner_option {
    /**
     * (int32) For AMG and block Jacobi: how many consecutive unknowns belong to one node, from 1 to 32. By default it
     * is the number of coordinates, or else 1 for AMG and 4 for block Jacobi.
     */
    CULVERT_OPTION_BLOCK_SIZE = 230,
    /** (array) For AMG on elasticity: a real matrix with each node's 2 or 3 coordinates in a row. */
    CULVERT_OPTION_COORDINATES = 231,
    /** (array) For AMG: up to 12 columns that the matrix takes to nearly zero. By default they are constants. */
    CULVERT_OPTION_NEAR_NULL_SPACE = 232,
    /** (culvert_triangular_solves) For IC(0) and ILU(0): how the factors are made and applied. */
    CULVERT_OPTION_TRIANGULAR_SOLVES = 233,
    /** (bool) For a factorization: whether to make it in single precision, in half the memory. */
    CULVERT_OPTION_SINGLE_PRECISION = 234
};

/*
 * How to solve by iteration.
 * @named IterationOptions
 * @holds preconditioner (Preconditioner) The preconditioner, or null for none, as by default.
 * @holds precondition_with (LinearOperator) An operator that is near the inverse, in place of a preconditioner.
 * @holds progress (ProgressCallback) A callback that follows the solve and can cancel it, or null for none.
 */
enum culvert_iterative_option {
    /** (real) The most that the relative residual may be. By default it is 1e-8, or 1e-4 in single precision. */
    CULVERT_OPTION_TOLERANCE = 220,
    /** (int64) The most steps. By default it is 1000, or for a linear system without multigrid ten times its longer
       side if that is more. */
    CULVERT_OPTION_STEP_LIMIT = 221,
    /** (bool) Whether to start from what `x` holds. By default the start is zero, and `x` is not read. */
    CULVERT_OPTION_WARM_START = 222,
    /** (int32) For GMRES: the steps between restarts, from 1 to 1000, by default 30. Each holds one more vector. */
    CULVERT_OPTION_RESTART = 223,
    /** (int64) The steps between calls of the progress callback, by default 1. Each call makes a GPU wait. */
    CULVERT_OPTION_PROGRESS_STEPS = 224,
    /** (array) For a singular square matrix: a vector, or columns, that span its null space. x has no part in that. */
    CULVERT_OPTION_NULL_SPACE = 225,
    /** (real) For LSMR: a number d, with which it minimises ‖b - a x‖² + d² ‖x‖². By default it is 0. */
    CULVERT_OPTION_DAMPING = 226
};

typedef int32_t culvert_preconditioner_key;
enum culvert_preconditioner_key_value {
    /** The culvert_type of the matrix. */
    CULVERT_PRECONDITIONER_TYPE = 0,
    CULVERT_PRECONDITIONER_ROWS = 1,
    /** Its culvert_preconditioner_kind. */
    CULVERT_PRECONDITIONER_KIND = 2,
    /** The number of levels, which is 1 for all kinds but AMG. */
    CULVERT_PRECONDITIONER_LEVELS = 3
};

/**
 * Makes an operator, which stands for a matrix of a type and a shape, and which a callback applies. Only LSMR and svds
 * need its adjoint.
 */
CULVERT_API culvert_status culvert_solver_operator(culvert_stream stream, culvert_type type, int64_t rows,
                                                   int64_t columns, culvert_bool has_adjoint, culvert_apply callback,
                                                   void* user, culvert_release release, culvert_operator* made);

/** Closes an operator. */
CULVERT_API culvert_status culvert_operator_close(culvert_operator made);

/**
 * Solves a x = b for a vector `x`, or for each column of a matrix, and waits. `a` is a sparse matrix, a dense one or an
 * operator. It succeeds only if the true relative residual, computed afresh from the `x` that it leaves, meets the
 * tolerance. For a sparse matrix it must do so both as it stands and with each row divided by its largest entry. LSMR
 * also succeeds if the residual is orthogonal to a's columns, within the tolerance.
 *
 * `preconditioner` is null, a preconditioner, or an operator that is near the inverse. The callback may be null, and
 * gets the method's own estimate of the residual. Of several columns, `residual` is that of the worst.
 *
 * After CULVERT_NOT_CONVERGED, or CULVERT_CANCELLED by the progress callback, `x` holds the last iterate, and the error
 * record has the steps as its position, and the true residual.
 */
CULVERT_API culvert_status culvert_solver_iterate(culvert_stream stream, culvert_iteration method, culvert_handle a,
                                                  culvert_array b, culvert_handle preconditioner,
                                                  culvert_options options, culvert_progress callback, void* user,
                                                  culvert_release release, culvert_array x, int64_t* steps,
                                                  double* residual);

/**
 * Makes a preconditioner, and waits. It serves any matrix of the same size and type, and does not need `a` to stay
 * open. If it breaks down, the error's position is the row.
 * @async
 * @options PreconditionerOptions
 * @fails CULVERT_SINGULAR if a diagonal, a block or a pivot is singular
 * @fails CULVERT_NOT_POSITIVE_DEFINITE if IC(0) breaks down
 * @fails CULVERT_NOT_CONVERGED if multigrid does not suit the matrix
 */
CULVERT_API culvert_status culvert_solver_preconditioner(culvert_stream stream, culvert_sparse a,
                                                         culvert_preconditioner_kind kind, culvert_options options,
                                                         culvert_preconditioner* preconditioner);

/**
 * Makes a preconditioner of the factors that a square factorization has now, which need not stay open. Factors in
 * single precision also serve a system in double.
 * @named preconditioner
 * @param factorization the factorization
 */
CULVERT_API culvert_status culvert_solver_as_preconditioner(culvert_stream stream, culvert_factorization factorization,
                                                            culvert_preconditioner* preconditioner);

/**
 * Computes a preconditioner again from a matrix with the same pattern, and waits. If that fails, it stays as it was and
 * can be tried again.
 * @async
 * @fails CULVERT_SINGULAR if a diagonal, a block or a pivot is singular
 * @fails CULVERT_NOT_POSITIVE_DEFINITE if IC(0) breaks down
 * @fails CULVERT_NOT_CONVERGED if multigrid does not suit the matrix
 */
CULVERT_API culvert_status culvert_solver_refresh(culvert_stream stream, culvert_sparse a,
                                                  culvert_preconditioner preconditioner);

/**
 * Makes M⁻¹ b, where M is the preconditioner's approximation of its matrix.
 * @param b a vector or a matrix
 * @param x M⁻¹ b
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

/** Gives the rows and the entries of one level's matrix. Level 0 is the matrix that it was made from. */
CULVERT_API culvert_status culvert_preconditioner_level(culvert_preconditioner preconditioner, int32_t level,
                                                        int64_t* rows, int64_t* entries);

/** Gives the entries of all levels' matrices over those of the first, which is about what a cycle costs. */
CULVERT_API culvert_status culvert_preconditioner_complexity(culvert_preconditioner preconditioner, double* value);

#endif
