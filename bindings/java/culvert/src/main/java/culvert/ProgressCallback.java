package culvert;

/** Follows an iterative solve, on the thread that called it. It may call Culvert. */
@FunctionalInterface
public interface ProgressCallback {
    /**
     * Gets the steps so far and the method's own estimate of the relative residual, and returns false to cancel. An
     * exception cancels too, and the solve then throws it.
     */
    boolean proceed(long steps, double residual);
}
