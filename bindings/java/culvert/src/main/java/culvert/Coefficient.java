package culvert;

/**
 * A scalar that is no plain {@code double}: a {@link ComplexNumber}, or a one-element {@link DeviceArray} that is read
 * when the work runs.
 */
public sealed interface Coefficient permits ComplexNumber, DeviceArray {}
