/* The solver library's methods for a few eigenvalues or singular values of a large matrix or operator. */
#ifndef CULVERT_SPECTRUM_H
#define CULVERT_SPECTRUM_H

#include "types.h"

/*
 * Which eigenvalues are wanted.
 * @named Spectrum
 */
typedef int32_t culvert_spectrum;
enum culvert_spectrum_value {
    /** The largest, where a negative value is smaller than a positive one. */
    CULVERT_SPECTRUM_LARGEST = 0,
    /** The smallest, likewise. */
    CULVERT_SPECTRUM_SMALLEST = 1,
    /** Those farthest from zero. */
    CULVERT_SPECTRUM_LARGEST_MAGNITUDE = 2,
    /** Those nearest the shift. It factors the shifted matrix, so both matrices must be sparse. */
    CULVERT_SPECTRUM_NEAREST = 3
};

/*
 * A way to find a few eigenvalues.
 * @named EigenMethod
 */
typedef int32_t culvert_eigen_method;
enum culvert_eigen_method_value {
    /** The one that suits the problem, and another if that is slow. It makes its own preconditioner if it has none. */
    CULVERT_EIGEN_METHOD_AUTO = 0,
    /** Restarted block Lanczos, on a polynomial of the matrix, or on its shifted inverse. */
    CULVERT_EIGEN_METHOD_LANCZOS = 1,
    /** LOBPCG, with the preconditioner if there is one. It factors nothing. */
    CULVERT_EIGEN_METHOD_LOBPCG = 2
};

/*
 * How to find a few eigenvalues.
 * @named EigenOptions
 * @holds mass (LinearOperator) The positive definite matrix b of a generalized problem, a x = λ b x.
 * @holds preconditioner (Preconditioner) A definite preconditioner for LOBPCG.
 * @holds precondition_with (LinearOperator) An operator that is near the inverse, in place of a preconditioner.
 * @keys TOLERANCE STEP_LIMIT SHIFT METHOD START
 */

/*
 * How to find a few singular values.
 * @named SvdsOptions
 * @keys TOLERANCE STEP_LIMIT
 */

enum culvert_spectrum_option {
    /** (real) The number that the wanted values are nearest to. By default it is 0. */
    CULVERT_OPTION_SHIFT = 240,
    /** (culvert_eigen_method) The method. */
    CULVERT_OPTION_METHOD = 241,
    /** (array) Guesses for some of the vectors, in columns. Those of a nearby problem save steps. */
    CULVERT_OPTION_START = 242
};

/**
 * Makes `count` eigenvalues of a x = λ mass x in rising order, their vectors in columns, and the true residual
 * ‖a x - λ mass x‖ of each, and waits. `a` is symmetric or Hermitian, and `mass` is positive definite, or null for the
 * identity. Each is a sparse matrix, a dense one or an operator. The vectors are orthonormal in the inner product of
 * `mass`. A repeated value comes as often as it is repeated. `preconditioner` is as for culvert_solver_iterate.
 *
 * It succeeds only if each residual is at most the tolerance times ‖λ mass x‖, or is down to rounding. It takes
 * CULVERT_OPTION_TOLERANCE and CULVERT_OPTION_STEP_LIMIT beside the options above.
 */
CULVERT_API culvert_status culvert_solver_eigsh(culvert_stream stream, culvert_handle a, culvert_handle mass,
                                                int64_t count, culvert_spectrum which, culvert_handle preconditioner,
                                                culvert_options options, culvert_array* values, culvert_array* vectors,
                                                culvert_array* residuals, int64_t* steps);

/**
 * Makes the `count` largest singular values in falling order, with their vectors, so that u diag(s) vh is the nearest
 * matrix of that rank, and waits. The true residual of each is the larger of ‖a v - s u‖ and ‖aᴴ u - s v‖. `a` is a
 * sparse matrix, a dense one, or an operator with an adjoint. Its options are the tolerance and the step limit.
 */
CULVERT_API culvert_status culvert_solver_svds(culvert_stream stream, culvert_handle a, int64_t count,
                                               culvert_options options, culvert_array* u, culvert_array* s,
                                               culvert_array* vh, culvert_array* residuals, int64_t* steps);

#endif
