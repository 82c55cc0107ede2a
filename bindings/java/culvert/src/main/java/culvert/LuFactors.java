package culvert;

/**
 * The LU factors of an m×n matrix, where k is the smaller of m and n.
 *
 * @param p the int64 row numbers: row p[i] of the matrix is row i of l u
 * @param l the m×k lower triangular factor, with a diagonal of ones
 * @param u the k×n upper triangular factor
 */
public record LuFactors(DeviceArray p, DeviceArray l, DeviceArray u) implements AutoCloseable {
    /** Closes its arrays. */
    @Override
    public void close() {
        p.close();
        l.close();
        u.close();
    }
}
