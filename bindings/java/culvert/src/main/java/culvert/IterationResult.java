package culvert;

/**
 * What an iterative solver converged to.
 *
 * @param x the solution
 * @param steps the steps that were taken
 * @param residual the true relative residual, ‖b − a x‖ / ‖b‖
 */
public record IterationResult(DeviceArray x, long steps, double residual) implements AutoCloseable {
    /** Closes x. */
    @Override
    public void close() {
        x.close();
    }
}
