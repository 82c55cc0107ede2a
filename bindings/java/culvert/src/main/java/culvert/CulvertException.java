package culvert;

import culvert.flat.RuntimeApi;

/** A failure in Culvert, with its error record. Subclasses mark those that callers often handle apart. */
public class CulvertException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorStatus status = ErrorStatus.of(RuntimeApi.errorStatus());
    private final CulvertLibrary library = CulvertLibrary.of(RuntimeApi.errorLibrary());
    private final String function = RuntimeApi.errorFunction();
    private final int vendorCode = RuntimeApi.errorVendorCode();
    private final String vendorName = RuntimeApi.errorVendorName();
    private final long position = RuntimeApi.errorPosition();

    CulvertException() {
        super(RuntimeApi.errorMessage());
    }

    /** The exception for this thread's last failure. It suits the flat layer when exceptions are switched off. */
    public static CulvertException lastError() {
        return switch (ErrorStatus.of(RuntimeApi.errorStatus())) {
            case INVALID_ARGUMENT -> new InvalidArgumentException();
            case INVALID_HANDLE -> new ClosedObjectException();
            case OUT_OF_MEMORY, OVER_BUDGET -> new DeviceOutOfMemoryException();
            case UNAVAILABLE -> new UnavailableException();
            case SINGULAR -> new SingularException();
            case NOT_POSITIVE_DEFINITE -> new NotPositiveDefiniteException();
            case BAD_FILE, IO_ERROR -> new BadFileException();
            case BUILD_FAILED -> new BuildFailedException();
            case DEVICE_LOST -> new DeviceLostException();
            case NOT_CONVERGED -> new NotConvergedException();
            case CANCELLED ->
                Double.isNaN(RuntimeApi.errorResidual()) ? new WorkCancelledException() : new NotConvergedException();
            default -> new CulvertException();
        };
    }

    /**
     * The same, but where an item of a lambda has failed, the exception that Java gives for that. An {@link Error} of a
     * lambda's is thrown.
     */
    public static RuntimeException lastFailure() {
        return LambdaFailures.unchecked(LambdaFailures.last());
    }

    /** The kind of failure. */
    public ErrorStatus status() {
        return status;
    }

    /** The library that failed. */
    public CulvertLibrary library() {
        return library;
    }

    /** The C function that failed. */
    public String function() {
        return function;
    }

    /** The vendor library's own code, or 0. */
    public int vendorCode() {
        return vendorCode;
    }

    /** The vendor library's name for that code, or an empty string. */
    public String vendorName() {
        return vendorName;
    }

    /** A file's line from 1, a pivot or an index from 0, an iterative solver's steps, or -1 for nowhere. */
    public long position() {
        return position;
    }
}
