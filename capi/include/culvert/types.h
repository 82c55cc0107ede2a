/* The types that every library shares. Each enumeration travels as an int32_t, and may gain values. */
#ifndef CULVERT_TYPES_H
#define CULVERT_TYPES_H

#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define CULVERT_VISIBLE __attribute__((visibility("default")))
#elif defined(culvert_EXPORTS)
#define CULVERT_VISIBLE __declspec(dllexport)
#else
#define CULVERT_VISIBLE
#endif

#if defined(SWIG)
#define CULVERT_API
#elif defined(__cplusplus)
#define CULVERT_API extern "C" CULVERT_VISIBLE
#else
#define CULVERT_API extern CULVERT_VISIBLE
#endif

/* A handle is a slot and a generation, never an address, so a closed or made-up one is refused. */
typedef struct culvert_device_handle* culvert_device;
typedef struct culvert_context_handle* culvert_context;
typedef struct culvert_stream_handle* culvert_stream;
typedef struct culvert_array_handle* culvert_array;
typedef struct culvert_options_handle* culvert_options;
typedef struct culvert_sparse_handle* culvert_sparse;
typedef struct culvert_factorization_handle* culvert_factorization;
typedef struct culvert_event_handle* culvert_event;
typedef struct culvert_graph_handle* culvert_graph;
typedef struct culvert_lease_handle* culvert_lease;
typedef struct culvert_preconditioner_handle* culvert_preconditioner;
typedef struct culvert_random_handle* culvert_random;
typedef struct culvert_program_handle* culvert_program;
typedef struct culvert_kernel_handle* culvert_kernel;
typedef struct culvert_watch_handle* culvert_watch;
typedef struct culvert_operator_handle* culvert_operator;
typedef struct culvert_lambda_handle* culvert_lambda;
typedef struct culvert_task_handle* culvert_task;
typedef struct culvert_profile_handle* culvert_profile;
typedef struct culvert_label_handle* culvert_label;
typedef struct culvert_logger_handle* culvert_logger;

/* A handle of any kind. */
typedef const void* culvert_handle;

/* Zero for false, one for true. */
typedef int32_t culvert_bool;

/*
 * The kind of a failure.
 * @named ErrorStatus
 * @reported
 */
typedef int32_t culvert_status;
enum culvert_status_value {
    /** There has been no failure. */
    CULVERT_OK = 0,
    /** An argument has the wrong value, size, type or device. */
    CULVERT_INVALID_ARGUMENT = 1,
    /** An object is closed, or its handle is null, of another kind or made up. */
    CULVERT_INVALID_HANDLE = 2,
    /** The device or the host has no memory left. */
    CULVERT_OUT_OF_MEMORY = 3,
    /** A matrix or its predicted factors would pass the context's memory budget, or one allocation its memory limit. */
    CULVERT_OVER_BUDGET = 4,
    /** A device, driver or library is missing. */
    CULVERT_UNAVAILABLE = 5,
    /** The back end lacks the operation, or the input is past a stated limit. */
    CULVERT_UNSUPPORTED = 6,
    /** The matrix is singular to working precision. */
    CULVERT_SINGULAR = 7,
    /** Cholesky was asked of a matrix that is unsymmetric or indefinite. */
    CULVERT_NOT_POSITIVE_DEFINITE = 8,
    /** A file is malformed, damaged or cut off. */
    CULVERT_BAD_FILE = 9,
    /** The system could not open, read or write a file. */
    CULVERT_IO_ERROR = 10,
    /** A kernel did not compile. */
    CULVERT_BUILD_FAILED = 11,
    /** A fault has made the device unusable for the rest of the process. */
    CULVERT_DEVICE_LOST = 12,
    /** A vendor library failed; the error record has its code. */
    CULVERT_VENDOR_ERROR = 13,
    /** A fault in Culvert itself. */
    CULVERT_INTERNAL_ERROR = 14,
    /** An iteration did not reach its tolerance. */
    CULVERT_NOT_CONVERGED = 15,
    /** The work was stopped: by a callback, a watch, an interrupt, or the cancelling of its task. */
    CULVERT_CANCELLED = 16,
    /** An item of a lambda failed a check, or threw. Java and C# give their own exception in its place. */
    CULVERT_LAMBDA_FAILED = 17
};

/*
 * The type of an array's elements.
 * @named ElementType
 */
typedef int32_t culvert_type;
enum culvert_type_value {
    /** No particular type. A function that takes it says what it means there. */
    CULVERT_ANY_TYPE = 0,
    CULVERT_INT8 = 1,
    CULVERT_UINT8 = 2,
    CULVERT_INT16 = 3,
    CULVERT_UINT16 = 4,
    CULVERT_INT32 = 5,
    CULVERT_UINT32 = 6,
    CULVERT_INT64 = 7,
    CULVERT_UINT64 = 8,
    CULVERT_FLOAT16 = 9,
    CULVERT_BFLOAT16 = 10,
    CULVERT_FLOAT32 = 11,
    CULVERT_FLOAT64 = 12,
    /** Two float32: the real part, then the imaginary part. */
    CULVERT_COMPLEX64 = 13,
    /** Two float64: the real part, then the imaginary part. */
    CULVERT_COMPLEX128 = 14,
    /** One byte. Culvert writes 1 for true and 0 for false, and reads any byte but 0 as true. */
    CULVERT_BOOL = 15
};

enum culvert_scalar_kind_value {
    CULVERT_SCALAR_REAL = 0,
    CULVERT_SCALAR_COMPLEX = 1,
    CULVERT_SCALAR_INTEGER = 2,
    /** An unsigned integer, whose 64 bits are in the integer field. */
    CULVERT_SCALAR_UNSIGNED = 3,
    /** A one-element array, read on the device when the work runs. A kernel or a formula takes any array this way. */
    CULVERT_SCALAR_ARRAY = 4,
    /** For a launch only: a vector or a struct, as so many bytes of the launch's data. The integer field counts them.
     */
    CULVERT_SCALAR_BYTES = 5,
    /** For a launch only: so many bytes of local memory, for a __local parameter. The integer field counts them. */
    CULVERT_SCALAR_LOCAL = 6,
    /** True unless the integer field is 0. It counts as 1 or 0, but in a formula or an expression it is a bool. */
    CULVERT_SCALAR_BOOL = 7
};

/* A number. It takes the element type of the arrays that it meets, and is refused if it does not fit. */
typedef struct culvert_scalar {
    int32_t kind;
    double real;
    double imaginary;
    int64_t integer;
    culvert_array array;
} culvert_scalar;

/*
 * A callback comes with user data and a function that releases it. Culvert calls `release`, which may be null, exactly
 * once: when it will never use `user` again, even if it refuses the call that passed it.
 *
 * A callback for finished work runs on a thread of Culvert's, never on one of CUDA's. It may call Culvert, but holds
 * up later callbacks until it returns. If its status is a failure, that thread's error record describes it.
 */
typedef void (*culvert_callback)(void* user, culvert_status status);
typedef void (*culvert_result_callback)(void* user, culvert_status status, culvert_scalar result);
typedef void (*culvert_release)(void* user);

/*
 * A report on work under way, made on the calling thread. It may call Culvert, and returns false to cancel the work.
 * Its user data is released before the call that passed it returns.
 */
typedef culvert_bool (*culvert_progress)(void* user, int64_t steps, double residual);

/*
 * Writes to the vector y an operator, or its adjoint, times the vector x. It runs on the calling thread, may call
 * Culvert on any stream, and need not wait. Both arrays are closed when it returns. It returns false to stop the work.
 */
typedef culvert_bool (*culvert_apply)(void* user, culvert_array x, culvert_array y, culvert_bool adjoint);

#ifndef SWIG
static inline culvert_scalar culvert_real(double value) {
    const culvert_scalar scalar = {CULVERT_SCALAR_REAL, value, 0, 0, NULL};
    return scalar;
}

static inline culvert_scalar culvert_complex(double real, double imaginary) {
    const culvert_scalar scalar = {CULVERT_SCALAR_COMPLEX, real, imaginary, 0, NULL};
    return scalar;
}

static inline culvert_scalar culvert_integer(int64_t value) {
    const culvert_scalar scalar = {CULVERT_SCALAR_INTEGER, 0, 0, value, NULL};
    return scalar;
}

static inline culvert_scalar culvert_unsigned(uint64_t value) {
    const culvert_scalar scalar = {CULVERT_SCALAR_UNSIGNED, 0, 0, (int64_t)value, NULL};
    return scalar;
}

static inline culvert_scalar culvert_truth(culvert_bool value) {
    const culvert_scalar scalar = {CULVERT_SCALAR_BOOL, 0, 0, value, NULL};
    return scalar;
}

static inline culvert_scalar culvert_on_device(culvert_array value) {
    const culvert_scalar scalar = {CULVERT_SCALAR_ARRAY, 0, 0, 0, value};
    return scalar;
}

static inline culvert_scalar culvert_bytes(int64_t count) {
    const culvert_scalar scalar = {CULVERT_SCALAR_BYTES, 0, 0, count, NULL};
    return scalar;
}

static inline culvert_scalar culvert_local(int64_t bytes) {
    const culvert_scalar scalar = {CULVERT_SCALAR_LOCAL, 0, 0, bytes, NULL};
    return scalar;
}
#endif

#endif
