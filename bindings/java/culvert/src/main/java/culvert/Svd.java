package culvert;

/**
 * An m×n matrix as u diag(s) vh, where k is the smaller of m and n.
 *
 * @param u the left singular vectors, one in each column: m×k, or in full m×m
 * @param s the k singular values, real and falling
 * @param vh the conjugated right singular vectors, one in each row: k×n, or in full n×n
 */
public record Svd(DeviceArray u, DeviceArray s, DeviceArray vh) implements AutoCloseable {
    /** Closes its arrays. */
    @Override
    public void close() {
        u.close();
        s.close();
        vh.close();
    }
}
