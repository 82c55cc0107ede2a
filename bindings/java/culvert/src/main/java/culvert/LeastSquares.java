package culvert;

/** The smallest x among those that minimise the length of a x − b. */
public final class LeastSquares implements AutoCloseable {
    private final DeviceArray x;
    private final long rank;

    LeastSquares(DeviceArray x, long rank) {
        this.x = x;
        this.rank = rank;
    }

    /** The solution. */
    public DeviceArray x() {
        return x;
    }

    /** The matrix's rank. */
    public long rank() {
        return rank;
    }

    /** Closes x. */
    @Override
    public void close() {
        x.close();
    }

    @Override
    public String toString() {
        return "LeastSquares[x=" + x + ", rank=" + rank + "]";
    }
}
