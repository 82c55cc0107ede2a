package culvert;

/** A watch or an interrupt has stopped the work. Every object is still usable. */
public final class WorkCancelledException extends CulvertException {
    private static final long serialVersionUID = 1;

    WorkCancelledException() {}
}
