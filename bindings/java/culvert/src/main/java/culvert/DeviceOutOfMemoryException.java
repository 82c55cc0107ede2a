package culvert;

/** Memory ran out, or a matrix would pass the context's memory budget. */
public final class DeviceOutOfMemoryException extends CulvertException {
    private static final long serialVersionUID = 1;

    DeviceOutOfMemoryException() {}
}
