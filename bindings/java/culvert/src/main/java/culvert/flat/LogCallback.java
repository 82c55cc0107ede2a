package culvert.flat;

/** Takes the messages of the log, on a thread of Culvert's that does nothing else. */
@FunctionalInterface
public interface LogCallback {
    /** The level is one of the {@code CULVERT_LOG_} constants. */
    void accept(int level, String message);
}
