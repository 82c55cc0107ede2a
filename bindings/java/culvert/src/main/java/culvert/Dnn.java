package culvert;

import static culvert.Calls.check;

import culvert.flat.DnnApi;

/**
 * The layers of neural networks on one stream. A tensor's axes are batch, channel and then one to three spatial ones,
 * in any layout: NHWC is a view of that shape whose channels lie closest in memory. A call's arrays have one
 * floating-point type. No layer waits, and each can be recorded in a graph. A backward pass takes {@code dy}, the
 * gradient of a loss by the layer's output, and gives its gradient by each input. A layer with no shape function keeps
 * its input's shape.
 */
public final class Dnn extends DnnForwarders {
    Dnn(DeviceStream on) {
        super(on);
    }

    /** The shape of a convolution's output. */
    public static long[] convolutionShape(long[] shape, long[] weightShape) {
        return convolutionShape(shape, weightShape, ConvolutionOptions.DEFAULTS);
    }

    /** The shape of a convolution's output, with options. */
    public static long[] convolutionShape(long[] shape, long[] weightShape, ConvolutionOptions options) {
        return Calls.integers(
                shape.length, out -> DnnApi.convolutionShape(shape, weightShape, options.values.handle(), out));
    }

    /**
     * The kind of algorithm that this thread's last convolution of a pass ran, or the automatic one if none has run.
     */
    public static ConvolutionAlgorithm lastAlgorithm(ConvolutionPass pass) {
        int[] code = new int[1];
        check(DnnApi.lastAlgorithm(pass.code, code));
        return ConvolutionAlgorithm.of(code[0]);
    }

    /** The vendor's name for that algorithm, or an empty string if none has run. */
    public static String lastAlgorithmName(ConvolutionPass pass) {
        return Calls.text(out -> DnnApi.lastAlgorithmName(pass.code, out));
    }

    /** The shape of a pooling's output. A window that would not fit whole is left out. */
    public static long[] poolingShape(long[] shape, long[] window) {
        return poolingShape(shape, window, PoolingOptions.DEFAULTS);
    }

    /** The shape of a pooling's output, with options. */
    public static long[] poolingShape(long[] shape, long[] window, PoolingOptions options) {
        return Calls.integers(shape.length, out -> DnnApi.poolingShape(shape, window, options.values.handle(), out));
    }

    /** Makes the maximum of each of the windows that tile {@code x}. */
    public DeviceArray maxPool(DeviceArray x, long... window) {
        return pooling(PoolingKind.MAX, x, window);
    }

    /** Makes the mean of each of the windows that tile {@code x}. */
    public DeviceArray averagePool(DeviceArray x, long... window) {
        return pooling(PoolingKind.AVERAGE, x, window);
    }

    /** The shape of a linear layer's output. */
    public static long[] linearShape(long[] shape, long[] weightShape) {
        return Calls.integers(2, out -> DnnApi.linearShape(shape, weightShape, out));
    }

    /** Makes max(x, 0) for each element. */
    public DeviceArray relu(DeviceArray x) {
        return activation(ActivationKind.RELU, x);
    }

    /** Writes max(x, 0) to a given array, which may be {@code x} itself. */
    public void relu(DeviceArray x, DeviceArray y) {
        activation(ActivationKind.RELU, x, y);
    }

    /** Makes 1 / (1 + exp(−x)) for each element. */
    public DeviceArray sigmoid(DeviceArray x) {
        return activation(ActivationKind.SIGMOID, x);
    }

    /** Writes 1 / (1 + exp(−x)) to a given array, which may be {@code x} itself. */
    public void sigmoid(DeviceArray x, DeviceArray y) {
        activation(ActivationKind.SIGMOID, x, y);
    }

    /** Makes x times the chance that a standard normal value is below it, for each element. */
    public DeviceArray gelu(DeviceArray x) {
        return activation(ActivationKind.GELU, x);
    }

    /** Makes the hyperbolic tangent for each element. */
    public DeviceArray tanh(DeviceArray x) {
        return activation(ActivationKind.TANH, x);
    }

    /** Writes the hyperbolic tangent to a given array, which may be {@code x} itself. */
    public void tanh(DeviceArray x, DeviceArray y) {
        activation(ActivationKind.TANH, x, y);
    }
}
