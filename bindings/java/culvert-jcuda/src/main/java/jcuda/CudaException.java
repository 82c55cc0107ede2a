package jcuda;

/** A status other than success where exceptions are enabled, or a library that is missing. */
public class CudaException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** For a status, the message starts with its name. */
    public CudaException(String message) {
        super(message);
    }

    /** The same, with a cause. */
    public CudaException(String message, Throwable cause) {
        super(message, cause);
    }
}
