package culvert;

/**
 * The nearest matrix of a low rank, as u diag(s) vh.
 *
 * @param u the left singular vectors, in columns
 * @param s the singular values, from the largest down
 * @param vh the conjugates of the right singular vectors, in rows
 * @param residuals the larger of the true ‖a v − s u‖ and ‖aᴴ u − s v‖ of each
 * @param steps the steps that were taken
 */
public record TruncatedSvd(DeviceArray u, DeviceArray s, DeviceArray vh, DeviceArray residuals, long steps)
        implements AutoCloseable {
    /** Closes its arrays. */
    @Override
    public void close() {
        u.close();
        s.close();
        vh.close();
        residuals.close();
    }
}
