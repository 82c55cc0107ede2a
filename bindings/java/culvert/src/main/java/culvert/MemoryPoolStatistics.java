package culvert;

/** The state of a device's memory pool, in bytes. */
public final class MemoryPoolStatistics {
    private final long used;
    private final long peak;
    private final long reserved;
    private final long limit;

    MemoryPoolStatistics(long used, long peak, long reserved, long limit) {
        this.used = used;
        this.peak = peak;
        this.reserved = reserved;
        this.limit = limit;
    }

    /** What objects are using. */
    public long used() {
        return used;
    }

    /** The most that has been in use at once. */
    public long peak() {
        return peak;
    }

    /** What the pool holds, in use or kept for reuse. */
    public long reserved() {
        return reserved;
    }

    /** The most that may be in use. */
    public long limit() {
        return limit;
    }

    @Override
    public String toString() {
        return "MemoryPoolStatistics[used=" + used + ", peak=" + peak + ", reserved=" + reserved + ", limit=" + limit
                + "]";
    }
}
