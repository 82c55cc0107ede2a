package culvert;

/**
 * Some eigenvalues of a x = λ mass x, with their vectors.
 *
 * @param values the values, from the least up
 * @param vectors one vector in each column, orthonormal in the inner product of the mass
 * @param residuals the true ‖a x − λ mass x‖ of each
 * @param steps the steps that were taken
 */
public record Eigenpairs(DeviceArray values, DeviceArray vectors, DeviceArray residuals, long steps)
        implements AutoCloseable {
    /** Closes its arrays. */
    @Override
    public void close() {
        values.close();
        vectors.close();
        residuals.close();
    }
}
