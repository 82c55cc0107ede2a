package culvert;

/** A kernel did not compile. The message has the compiler's log. */
public final class BuildFailedException extends CulvertException {
    private static final long serialVersionUID = 1;

    BuildFailedException() {}
}
