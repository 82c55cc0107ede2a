package culvert;

/** A device, driver or library is missing. */
public final class UnavailableException extends CulvertException {
    private static final long serialVersionUID = 1;

    UnavailableException() {}
}
