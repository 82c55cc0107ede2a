package culvert;

/**
 * The gradients of a loss by a batch normalisation's inputs.
 *
 * @param dx by its input
 * @param dscale by its scale
 * @param dshift by its shift
 */
public record BatchNormGradients(DeviceArray dx, DeviceArray dscale, DeviceArray dshift) implements AutoCloseable {
    /** Closes its arrays. */
    @Override
    public void close() {
        dx.close();
        dscale.close();
        dshift.close();
    }
}
