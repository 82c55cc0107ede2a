package culvert;

/** A file cannot be read or written. The position is the line, where there is one. */
public final class BadFileException extends CulvertException {
    private static final long serialVersionUID = 1;

    BadFileException() {}
}
