package culvert;

/**
 * An m×n matrix as q r, where k is the smaller of m and n.
 *
 * @param q the orthonormal columns: m×k, or in full m×m
 * @param r the upper triangular factor: k×n, or in full m×n
 */
public record QrFactors(DeviceArray q, DeviceArray r) implements AutoCloseable {
    /** Closes its arrays. */
    @Override
    public void close() {
        q.close();
        r.close();
    }
}
