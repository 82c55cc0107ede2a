package culvert;

/**
 * The gradients of a loss by a convolution's or a linear layer's inputs.
 *
 * @param dx by its input
 * @param dweights by its weights
 * @param dbias by its bias
 */
public record LayerGradients(DeviceArray dx, DeviceArray dweights, DeviceArray dbias) implements AutoCloseable {
    /** Closes its arrays. */
    @Override
    public void close() {
        dx.close();
        dweights.close();
        dbias.close();
    }
}
