package culvert;

/** A kernel did not compile. The message has the compiler's log. */
public final class BuildFailedException extends CulvertException {
    private static final long serialVersionUID = 1;

    BuildFailedException() {}

    /** What the compiler said, in the source's own line numbers. */
    public String log() {
        return getMessage().substring(getMessage().indexOf('\n') + 1);
    }
}
