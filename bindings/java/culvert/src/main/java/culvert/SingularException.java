package culvert;

/** The matrix is singular to working precision. The position is the pivot, where that is known. */
public final class SingularException extends CulvertException {
    private static final long serialVersionUID = 1;

    SingularException() {}
}
