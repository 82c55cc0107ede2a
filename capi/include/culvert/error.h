/* The error record, which each thread keeps for its last failure, and the exceptions switch. */
#ifndef CULVERT_ERROR_H
#define CULVERT_ERROR_H

#include "types.h"

/*
 * One of Culvert's libraries.
 * @named CulvertLibrary
 * @reported
 */
typedef int32_t culvert_library;
enum culvert_library_value {
    /** Devices, contexts, streams and arrays. */
    CULVERT_LIBRARY_RUNTIME = 0,
    /** Vector and matrix arithmetic. */
    CULVERT_LIBRARY_BLAS = 1,
    /** Factorizations and solves. */
    CULVERT_LIBRARY_SOLVER = 2,
    /** Sparse matrices. */
    CULVERT_LIBRARY_SPARSE = 3,
    /** Random numbers. */
    CULVERT_LIBRARY_RANDOM = 4,
    /** Neural-network layers. */
    CULVERT_LIBRARY_DNN = 5,
    /** Formulas, operations along an axis, and users' kernels. */
    CULVERT_LIBRARY_KERNEL = 6,
    /** Files. */
    CULVERT_LIBRARY_IO = 7,
    /** Fourier transforms. */
    CULVERT_LIBRARY_FFT = 8
};

/** The status of this thread's last failure, or CULVERT_OK if it has had none. Success does not clear it. */
CULVERT_API int32_t culvert_error_status(void);

/** The library of this thread's last failure. */
CULVERT_API culvert_library culvert_error_library(void);

/** The name of the C function of this thread's last failure. */
CULVERT_API const char* culvert_error_function(void);

/** What went wrong in this thread's last failure. The text stays valid until its next one. */
CULVERT_API const char* culvert_error_message(void);

/** The vendor library's own code for this thread's last failure, or 0. */
CULVERT_API int32_t culvert_error_vendor_code(void);

/** The vendor library's name for that code, or an empty text. */
CULVERT_API const char* culvert_error_vendor_name(void);

/**
 * Where this thread's last failure lies: a file's line from 1, a pivot or an index from 0, the number of steps that an
 * iterative solver took, or -1 for nowhere.
 */
CULVERT_API int64_t culvert_error_position(void);

/** The true relative residual at which an iterative solver gave up or was cancelled. After other failures it is NaN. */
CULVERT_API double culvert_error_residual(void);

/** After CULVERT_LAMBDA_FAILED, a culvert_lambda_fault_value or the number of a `throw`. Otherwise it is 0. */
CULVERT_API int32_t culvert_error_fault(void);

/** The name of a status, such as CULVERT_SINGULAR. The text stays valid for good. */
CULVERT_API const char* culvert_status_name(int32_t status);

/**
 * Sets a library's exceptions switch for the whole process. It starts on. While it is on, that library's failures
 * call the error handler, and throw in the flat layers of Java and C#.
 */
CULVERT_API culvert_status culvert_exceptions_set(culvert_library library, culvert_bool enabled);

/** Whether a library's exceptions switch is on. */
CULVERT_API culvert_bool culvert_exceptions_get(culvert_library library);

/**
 * Sets the function that a failure calls, on the failing thread, before its status is returned. Null removes it.
 * The handler may call Culvert: failures inside it do not call it again, and leave the error record as it was.
 */
CULVERT_API culvert_status culvert_error_set_handler(culvert_callback callback, void* user, culvert_release release);

#endif
