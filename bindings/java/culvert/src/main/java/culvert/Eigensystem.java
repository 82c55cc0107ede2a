package culvert;

/**
 * The eigenvalues and eigenvectors of a symmetric or Hermitian matrix.
 *
 * @param values the eigenvalues, real and rising
 * @param vectors the orthonormal eigenvectors, one in each column
 */
public record Eigensystem(DeviceArray values, DeviceArray vectors) implements AutoCloseable {
    /** Closes its arrays. */
    @Override
    public void close() {
        values.close();
        vectors.close();
    }
}
