package culvert;

/** An object is closed, by itself or with its owner. The call has changed nothing. */
public final class ClosedObjectException extends CulvertException {
    private static final long serialVersionUID = 1;

    ClosedObjectException() {}
}
