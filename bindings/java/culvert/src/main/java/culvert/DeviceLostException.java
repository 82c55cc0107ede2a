package culvert;

/** A fault has made the device unusable for the rest of the process. */
public final class DeviceLostException extends CulvertException {
    private static final long serialVersionUID = 1;

    DeviceLostException() {}
}
