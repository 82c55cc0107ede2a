package culvert;

/**
 * The smallest x among those that minimise the length of a x − b.
 *
 * @param x the solution
 * @param rank the matrix's rank
 */
public record LeastSquares(DeviceArray x, long rank) implements AutoCloseable {
    /** Closes x. */
    @Override
    public void close() {
        x.close();
    }
}
