package culvert;

import culvert.flat.RuntimeApi;

/** The kind of a failure. */
public enum ErrorStatus {
    /** There has been no failure. */
    OK(RuntimeApi.CULVERT_OK),
    /** An argument has the wrong value, size, type or device. */
    INVALID_ARGUMENT(RuntimeApi.CULVERT_INVALID_ARGUMENT),
    /** An object is closed. */
    INVALID_HANDLE(RuntimeApi.CULVERT_INVALID_HANDLE),
    /** The device or the host has no memory left. */
    OUT_OF_MEMORY(RuntimeApi.CULVERT_OUT_OF_MEMORY),
    /** A matrix or its predicted factors would pass the context's memory budget. */
    OVER_BUDGET(RuntimeApi.CULVERT_OVER_BUDGET),
    /** A device, driver or library is missing. */
    UNAVAILABLE(RuntimeApi.CULVERT_UNAVAILABLE),
    /** The back end lacks the operation, or the input is past a stated limit. */
    UNSUPPORTED(RuntimeApi.CULVERT_UNSUPPORTED),
    /** The matrix is singular to working precision. */
    SINGULAR(RuntimeApi.CULVERT_SINGULAR),
    /** Cholesky was asked of a matrix that is unsymmetric or indefinite. */
    NOT_POSITIVE_DEFINITE(RuntimeApi.CULVERT_NOT_POSITIVE_DEFINITE),
    /** A file is malformed, damaged or cut off. */
    BAD_FILE(RuntimeApi.CULVERT_BAD_FILE),
    /** The system could not open, read or write a file. */
    IO_ERROR(RuntimeApi.CULVERT_IO_ERROR),
    /** A kernel did not compile. */
    BUILD_FAILED(RuntimeApi.CULVERT_BUILD_FAILED),
    /** A fault has made the device unusable for the rest of the process. */
    DEVICE_LOST(RuntimeApi.CULVERT_DEVICE_LOST),
    /** A vendor library failed. */
    VENDOR_ERROR(RuntimeApi.CULVERT_VENDOR_ERROR),
    /** A fault in Culvert itself. */
    INTERNAL_ERROR(RuntimeApi.CULVERT_INTERNAL_ERROR),
    /** An iteration did not reach its tolerance. */
    NOT_CONVERGED(RuntimeApi.CULVERT_NOT_CONVERGED),
    /** A progress callback stopped the work. */
    CANCELLED(RuntimeApi.CULVERT_CANCELLED),
    /** One from a newer native library. */
    UNKNOWN(-1);

    final int code;

    ErrorStatus(int code) {
        this.code = code;
    }

    static ErrorStatus of(long code) {
        return Calls.find(values(), value -> value.code == code, UNKNOWN);
    }
}
