package culvert;

/** An argument has the wrong value, size, type or device. The call has changed nothing. */
public final class InvalidArgumentException extends CulvertException {
    private static final long serialVersionUID = 1;

    InvalidArgumentException() {}
}
