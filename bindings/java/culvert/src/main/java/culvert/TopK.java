package culvert;

/**
 * The largest or smallest elements along an axis.
 *
 * @param values the elements, in order
 * @param indices their int64 places along the axis
 */
public record TopK(DeviceArray values, DeviceArray indices) implements AutoCloseable {
    /** Closes its arrays. */
    @Override
    public void close() {
        values.close();
        indices.close();
    }
}
