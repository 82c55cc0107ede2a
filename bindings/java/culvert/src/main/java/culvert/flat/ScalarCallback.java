package culvert.flat;

/** Gets the result of an asynchronous reduction, on a thread of Culvert's. */
@FunctionalInterface
public interface ScalarCallback {
    /** The result means nothing unless the status is {@code CULVERT_OK}. */
    void accept(int status, Scalar result);
}
