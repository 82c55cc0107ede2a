package culvert;

/**
 * A size in three dimensions.
 *
 * @param x the first, along which neighbouring threads lie
 * @param y the second
 * @param z the third
 */
public record LaunchExtents(long x, long y, long z) {}
