package culvert;

/**
 * Discrete Fourier transforms of any length on one stream. No transform waits, and each can be recorded in a graph.
 * Arrays and expressions have the transforms as methods too, with NumPy's defaults.
 */
public final class Fourier extends FourierForwarders {
    Fourier(DeviceStream on) {
        super(on);
    }
}
