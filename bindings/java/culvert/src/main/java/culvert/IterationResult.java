package culvert;

/** What an iterative solver converged to. */
public final class IterationResult implements AutoCloseable {
    private final DeviceArray x;
    private final long steps;
    private final double residual;
    private final boolean ownsX;

    IterationResult(DeviceArray x, long steps, double residual, boolean ownsX) {
        this.x = x;
        this.steps = steps;
        this.residual = residual;
        this.ownsX = ownsX;
    }

    /** The solution. */
    public DeviceArray x() {
        return x;
    }

    /** The steps that were taken. */
    public long steps() {
        return steps;
    }

    /** The true relative residual, ‖b − a x‖ / ‖b‖. */
    public double residual() {
        return residual;
    }

    /** Closes x, if the solver made it. */
    @Override
    public void close() {
        if (ownsX) {
            x.close();
        }
    }

    @Override
    public String toString() {
        return "IterationResult[x=" + x + ", steps=" + steps + ", residual=" + residual + "]";
    }
}
