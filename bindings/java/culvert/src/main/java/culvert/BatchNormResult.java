package culvert;

/**
 * A normalised batch, and the statistics that its backward pass needs.
 *
 * @param y the output
 * @param mean the batch's mean in each channel
 * @param variance the batch's biased variance in each channel
 */
public record BatchNormResult(DeviceArray y, DeviceArray mean, DeviceArray variance) implements AutoCloseable {
    /** Closes its arrays. */
    @Override
    public void close() {
        y.close();
        mean.close();
        variance.close();
    }
}
