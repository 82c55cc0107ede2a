package culvert;

/** Cholesky was asked of a matrix that is unsymmetric or indefinite. */
public final class NotPositiveDefiniteException extends CulvertException {
    private static final long serialVersionUID = 1;

    NotPositiveDefiniteException() {}
}
