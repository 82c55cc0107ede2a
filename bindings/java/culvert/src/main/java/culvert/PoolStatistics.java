package culvert;

/**
 * The state of a device's memory pool, in bytes.
 *
 * @param used what objects are using
 * @param peak the most that has been in use at once
 * @param reserved what the pool holds, in use or kept for reuse
 * @param limit the most that may be in use
 */
public record PoolStatistics(long used, long peak, long reserved, long limit) {}
