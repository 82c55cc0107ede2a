package culvert.flat;

/** Applies an operator, on the thread that called a solver. */
@FunctionalInterface
public interface ApplyCallback {
    /**
     * Writes the operator, or its adjoint, times the array {@code x} to the array {@code y}, and returns false to stop
     * the work. An exception stops it too, and the solver then throws that.
     */
    boolean apply(long x, long y, boolean adjoint);
}
