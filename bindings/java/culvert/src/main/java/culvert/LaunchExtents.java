package culvert;

/**
 * A size in three dimensions.
 *
 * @param x the first, along which neighbouring threads lie
 * @param y the second
 * @param z the third
 */
public record LaunchExtents(long x, long y, long z) {
    /** A size in two dimensions. */
    public LaunchExtents(long x, long y) {
        this(x, y, 1);
    }

    /** A size in one dimension. */
    public LaunchExtents(long x) {
        this(x, 1, 1);
    }

    long[] toArray() {
        return new long[] {x, y, z};
    }
}
