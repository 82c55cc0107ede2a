package culvert;

import static culvert.Calls.check;
import static culvert.Calls.keeping;
import static culvert.Calls.optional;

import culvert.flat.DnnApi;

/**
 * The layers of neural networks on one stream. A tensor's axes are batch, channel and then one to three spatial ones,
 * in any layout: NHWC is a view of that shape whose channels lie closest in memory. A call's arrays have one
 * floating-point type. No layer waits, and each can be recorded in a graph. A backward pass takes {@code dy}, the
 * gradient of a loss by the layer's output, and gives its gradient by each input. A layer with no shape function keeps
 * its input's shape.
 */
public final class Dnn {
    private final DeviceStream on;

    Dnn(DeviceStream on) {
        this.on = on;
    }

    /**
     * Makes the cross-correlation of {@code x} with {@code weights}, plus a bias for each output channel unless
     * {@code bias} is null. The axes of the weights are output channel, input channel within the group, and the spatial
     * ones.
     */
    public DeviceArray convolution(DeviceArray x, DeviceArray weights, DeviceArray bias) {
        return convolution(x, weights, bias, ConvolutionOptions.DEFAULTS);
    }

    /** Makes a convolution, with options. */
    public DeviceArray convolution(DeviceArray x, DeviceArray weights, DeviceArray bias, ConvolutionOptions options) {
        return on.newArray(out ->
                DnnApi.convolution(on.stream, x.handle, weights.handle, optional(bias), options.values.handle(), out));
    }

    /** Writes a convolution to a given array. */
    public void convolution(DeviceArray x, DeviceArray weights, DeviceArray bias, DeviceArray y) {
        convolution(x, weights, bias, y, ConvolutionOptions.DEFAULTS);
    }

    /** Writes a convolution to a given array, with options. */
    public void convolution(
            DeviceArray x, DeviceArray weights, DeviceArray bias, DeviceArray y, ConvolutionOptions options) {
        int status = DnnApi.convolutionInto(
                on.stream, x.handle, weights.handle, optional(bias), options.values.handle(), y.handle);
        check(keeping(status, on, options), x, weights, bias, y);
    }

    /** Makes the gradients of a convolution by its input, its weights and its bias. */
    public LayerGradients convolutionBackward(DeviceArray x, DeviceArray weights, DeviceArray dy) {
        return convolutionBackward(x, weights, dy, ConvolutionOptions.DEFAULTS);
    }

    /** Makes the gradients of a convolution, with options. */
    public LayerGradients convolutionBackward(
            DeviceArray x, DeviceArray weights, DeviceArray dy, ConvolutionOptions options) {
        long[] dweights = new long[1];
        long[] dbias = new long[1];
        DeviceArray dx = on.newArray(out -> DnnApi.convolutionBackward(
                on.stream, x.handle, weights.handle, dy.handle, options.values.handle(), out, dweights, dbias));
        return new LayerGradients(dx, on.adopt(dweights), on.adopt(dbias));
    }

    /** Writes the gradients of a convolution to given arrays. Any may be null, and is then not computed. */
    public void convolutionBackward(
            DeviceArray x,
            DeviceArray weights,
            DeviceArray dy,
            DeviceArray dx,
            DeviceArray dweights,
            DeviceArray dbias) {
        convolutionBackward(x, weights, dy, dx, dweights, dbias, ConvolutionOptions.DEFAULTS);
    }

    /** Writes the gradients of a convolution to given arrays, with options. */
    public void convolutionBackward(
            DeviceArray x,
            DeviceArray weights,
            DeviceArray dy,
            DeviceArray dx,
            DeviceArray dweights,
            DeviceArray dbias,
            ConvolutionOptions options) {
        int status = DnnApi.convolutionBackwardInto(
                on.stream,
                x.handle,
                weights.handle,
                dy.handle,
                options.values.handle(),
                optional(dx),
                optional(dweights),
                optional(dbias));
        check(keeping(status, on, options, x, weights, dy), dx, dweights, dbias);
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

    /**
     * Makes the maximum or the mean of each window of {@code x}. The window has an extent for each spatial axis, or one
     * for all.
     */
    public DeviceArray pooling(PoolingKind kind, DeviceArray x, long[] window) {
        return pooling(kind, x, window, PoolingOptions.DEFAULTS);
    }

    /** Makes a pooling, with options. */
    public DeviceArray pooling(PoolingKind kind, DeviceArray x, long[] window, PoolingOptions options) {
        return on.newArray(out -> DnnApi.pooling(on.stream, kind.code, x.handle, window, options.values.handle(), out));
    }

    /** Writes a pooling to a given array. */
    public void pooling(PoolingKind kind, DeviceArray x, long[] window, DeviceArray y) {
        pooling(kind, x, window, y, PoolingOptions.DEFAULTS);
    }

    /** Writes a pooling to a given array, with options. */
    public void pooling(PoolingKind kind, DeviceArray x, long[] window, DeviceArray y, PoolingOptions options) {
        int status = DnnApi.poolingInto(on.stream, kind.code, x.handle, window, options.values.handle(), y.handle);
        check(status, on, options, x, y);
    }

    /** Makes the gradient of a pooling by its input. */
    public DeviceArray poolingBackward(PoolingKind kind, DeviceArray x, long[] window, DeviceArray dy) {
        return poolingBackward(kind, x, window, dy, PoolingOptions.DEFAULTS);
    }

    /** Makes the gradient of a pooling, with options. */
    public DeviceArray poolingBackward(
            PoolingKind kind, DeviceArray x, long[] window, DeviceArray dy, PoolingOptions options) {
        return on.newArray(out -> DnnApi.poolingBackward(
                on.stream, kind.code, x.handle, window, dy.handle, options.values.handle(), out));
    }

    /** Writes the gradient of a pooling to a given array. */
    public void poolingBackward(PoolingKind kind, DeviceArray x, long[] window, DeviceArray dy, DeviceArray dx) {
        poolingBackward(kind, x, window, dy, dx, PoolingOptions.DEFAULTS);
    }

    /** Writes the gradient of a pooling to a given array, with options. */
    public void poolingBackward(
            PoolingKind kind, DeviceArray x, long[] window, DeviceArray dy, DeviceArray dx, PoolingOptions options) {
        int status = DnnApi.poolingBackwardInto(
                on.stream, kind.code, x.handle, window, dy.handle, options.values.handle(), dx.handle);
        check(status, on, options, x, dy, dx);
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

    /**
     * Makes x weightsᵀ + bias, the fully connected layer. {@code x} is a batch along its first axis, whose other axes
     * are flattened in row-major order. {@code weights} is outputs×inputs, and {@code bias} may be null.
     */
    public DeviceArray linear(DeviceArray x, DeviceArray weights, DeviceArray bias) {
        return linear(x, weights, bias, LinearOptions.DEFAULTS);
    }

    /** Makes a linear layer, with options. */
    public DeviceArray linear(DeviceArray x, DeviceArray weights, DeviceArray bias, LinearOptions options) {
        return on.newArray(out ->
                DnnApi.linear(on.stream, x.handle, weights.handle, optional(bias), options.values.handle(), out));
    }

    /** Writes a linear layer to a given array. */
    public void linear(DeviceArray x, DeviceArray weights, DeviceArray bias, DeviceArray y) {
        linear(x, weights, bias, y, LinearOptions.DEFAULTS);
    }

    /** Writes a linear layer to a given array, with options. */
    public void linear(DeviceArray x, DeviceArray weights, DeviceArray bias, DeviceArray y, LinearOptions options) {
        int status = DnnApi.linearInto(
                on.stream, x.handle, weights.handle, optional(bias), options.values.handle(), y.handle);
        check(keeping(status, on, options), x, weights, bias, y);
    }

    /** Makes the gradients of a linear layer by its input, its weights and its bias. */
    public LayerGradients linearBackward(DeviceArray x, DeviceArray weights, DeviceArray dy) {
        return linearBackward(x, weights, dy, LinearOptions.DEFAULTS);
    }

    /** Makes the gradients of a linear layer, with options. */
    public LayerGradients linearBackward(DeviceArray x, DeviceArray weights, DeviceArray dy, LinearOptions options) {
        long[] dweights = new long[1];
        long[] dbias = new long[1];
        DeviceArray dx = on.newArray(out -> DnnApi.linearBackward(
                on.stream, x.handle, weights.handle, dy.handle, options.values.handle(), out, dweights, dbias));
        return new LayerGradients(dx, on.adopt(dweights), on.adopt(dbias));
    }

    /** Writes the gradients of a linear layer to given arrays. Any may be null, and is then not computed. */
    public void linearBackward(
            DeviceArray x,
            DeviceArray weights,
            DeviceArray dy,
            DeviceArray dx,
            DeviceArray dweights,
            DeviceArray dbias) {
        linearBackward(x, weights, dy, dx, dweights, dbias, LinearOptions.DEFAULTS);
    }

    /** Writes the gradients of a linear layer to given arrays, with options. */
    public void linearBackward(
            DeviceArray x,
            DeviceArray weights,
            DeviceArray dy,
            DeviceArray dx,
            DeviceArray dweights,
            DeviceArray dbias,
            LinearOptions options) {
        int status = DnnApi.linearBackwardInto(
                on.stream,
                x.handle,
                weights.handle,
                dy.handle,
                options.values.handle(),
                optional(dx),
                optional(dweights),
                optional(dbias));
        check(keeping(status, on, options, x, weights, dy), dx, dweights, dbias);
    }

    /** The shape of a linear layer's output. */
    public static long[] linearShape(long[] shape, long[] weightShape) {
        return Calls.integers(2, out -> DnnApi.linearShape(shape, weightShape, out));
    }

    /** Makes a function of each element of an array of any shape. NaN stays NaN. */
    public DeviceArray activation(ActivationKind kind, DeviceArray x) {
        return activation(kind, x, ActivationOptions.DEFAULTS);
    }

    /** Makes an activation, with options. */
    public DeviceArray activation(ActivationKind kind, DeviceArray x, ActivationOptions options) {
        return on.newArray(out -> DnnApi.activation(on.stream, kind.code, x.handle, options.values.handle(), out));
    }

    /** Writes an activation to a given array. */
    public void activation(ActivationKind kind, DeviceArray x, DeviceArray y) {
        activation(kind, x, y, ActivationOptions.DEFAULTS);
    }

    /** Writes an activation to a given array, with options. */
    public void activation(ActivationKind kind, DeviceArray x, DeviceArray y, ActivationOptions options) {
        int status = DnnApi.activationInto(on.stream, kind.code, x.handle, options.values.handle(), y.handle);
        check(status, on, options, x, y);
    }

    /** Makes the gradient of an activation, from its input {@code x}. */
    public DeviceArray activationBackward(ActivationKind kind, DeviceArray x, DeviceArray dy) {
        return activationBackward(kind, x, dy, ActivationOptions.DEFAULTS);
    }

    /** Makes the gradient of an activation, with options. */
    public DeviceArray activationBackward(
            ActivationKind kind, DeviceArray x, DeviceArray dy, ActivationOptions options) {
        return on.newArray(out ->
                DnnApi.activationBackward(on.stream, kind.code, x.handle, dy.handle, options.values.handle(), out));
    }

    /** Writes the gradient of an activation to a given array. */
    public void activationBackward(ActivationKind kind, DeviceArray x, DeviceArray dy, DeviceArray dx) {
        activationBackward(kind, x, dy, dx, ActivationOptions.DEFAULTS);
    }

    /** Writes the gradient of an activation to a given array, with options. */
    public void activationBackward(
            ActivationKind kind, DeviceArray x, DeviceArray dy, DeviceArray dx, ActivationOptions options) {
        int status = DnnApi.activationBackwardInto(
                on.stream, kind.code, x.handle, dy.handle, options.values.handle(), dx.handle);
        check(status, on, options, x, dy, dx);
    }

    /** Makes exp(x) over its sum along an axis, for an array of any shape. */
    public DeviceArray softmax(DeviceArray x, int axis) {
        return on.newArray(out -> DnnApi.softmax(on.stream, x.handle, axis, out));
    }

    /** Writes a softmax to a given array. */
    public void softmax(DeviceArray x, int axis, DeviceArray y) {
        check(DnnApi.softmaxInto(on.stream, x.handle, axis, y.handle), on, x, y);
    }

    /** Makes the gradient of a softmax, from its output {@code y}. */
    public DeviceArray softmaxBackward(DeviceArray y, int axis, DeviceArray dy) {
        return on.newArray(out -> DnnApi.softmaxBackward(on.stream, y.handle, axis, dy.handle, out));
    }

    /** Writes the gradient of a softmax to a given array. */
    public void softmaxBackward(DeviceArray y, int axis, DeviceArray dy, DeviceArray dx) {
        check(DnnApi.softmaxBackwardInto(on.stream, y.handle, axis, dy.handle, dx.handle), on, y, dy, dx);
    }

    /** Makes the logarithm of the softmax, which keeps its precision where that is tiny. */
    public DeviceArray logSoftmax(DeviceArray x, int axis) {
        return on.newArray(out -> DnnApi.logSoftmax(on.stream, x.handle, axis, out));
    }

    /** Writes a log-softmax to a given array. */
    public void logSoftmax(DeviceArray x, int axis, DeviceArray y) {
        check(DnnApi.logSoftmaxInto(on.stream, x.handle, axis, y.handle), on, x, y);
    }

    /** Makes the gradient of a log-softmax, from its output {@code y}. */
    public DeviceArray logSoftmaxBackward(DeviceArray y, int axis, DeviceArray dy) {
        return on.newArray(out -> DnnApi.logSoftmaxBackward(on.stream, y.handle, axis, dy.handle, out));
    }

    /** Writes the gradient of a log-softmax to a given array. */
    public void logSoftmaxBackward(DeviceArray y, int axis, DeviceArray dy, DeviceArray dx) {
        check(DnnApi.logSoftmaxBackwardInto(on.stream, y.handle, axis, dy.handle, dx.handle), on, y, dy, dx);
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

    /** Makes the hyperbolic tangent for each element. */
    public DeviceArray tanh(DeviceArray x) {
        return activation(ActivationKind.TANH, x);
    }

    /** Writes the hyperbolic tangent to a given array, which may be {@code x} itself. */
    public void tanh(DeviceArray x, DeviceArray y) {
        activation(ActivationKind.TANH, x, y);
    }

    /**
     * Makes the local response normalisation x / (k + alpha / size · S)^beta, where S sums the squares of the
     * {@code size} nearest channels. An even size reaches one channel further up than down. {@code x} needs no spatial
     * axis.
     */
    public DeviceArray lrn(DeviceArray x, int size) {
        return lrn(x, size, LrnOptions.DEFAULTS);
    }

    /** Makes a response normalisation, with options. */
    public DeviceArray lrn(DeviceArray x, int size, LrnOptions options) {
        return on.newArray(out -> DnnApi.lrn(on.stream, x.handle, size, options.values.handle(), out));
    }

    /** Writes a response normalisation to a given array. */
    public void lrn(DeviceArray x, int size, DeviceArray y) {
        lrn(x, size, y, LrnOptions.DEFAULTS);
    }

    /** Writes a response normalisation to a given array, with options. */
    public void lrn(DeviceArray x, int size, DeviceArray y, LrnOptions options) {
        int status = DnnApi.lrnInto(on.stream, x.handle, size, options.values.handle(), y.handle);
        check(status, on, options, x, y);
    }

    /** Makes the gradient of a response normalisation, from its input {@code x}. */
    public DeviceArray lrnBackward(DeviceArray x, int size, DeviceArray dy) {
        return lrnBackward(x, size, dy, LrnOptions.DEFAULTS);
    }

    /** Makes the gradient of a response normalisation, with options. */
    public DeviceArray lrnBackward(DeviceArray x, int size, DeviceArray dy, LrnOptions options) {
        return on.newArray(
                out -> DnnApi.lrnBackward(on.stream, x.handle, size, dy.handle, options.values.handle(), out));
    }

    /** Writes the gradient of a response normalisation to a given array. */
    public void lrnBackward(DeviceArray x, int size, DeviceArray dy, DeviceArray dx) {
        lrnBackward(x, size, dy, dx, LrnOptions.DEFAULTS);
    }

    /** Writes the gradient of a response normalisation to a given array, with options. */
    public void lrnBackward(DeviceArray x, int size, DeviceArray dy, DeviceArray dx, LrnOptions options) {
        int status = DnnApi.lrnBackwardInto(on.stream, x.handle, size, dy.handle, options.values.handle(), dx.handle);
        check(status, on, options, x, dy, dx);
    }

    /**
     * Makes (x − mean) / sqrt(variance + epsilon) · scale + shift from given statistics, as in inference. {@code x}
     * needs no spatial axis. The four vectors have an element for each channel, and the type of {@code x}, or float32
     * for a 16-bit {@code x}.
     */
    public DeviceArray batchNorm(
            DeviceArray x, DeviceArray scale, DeviceArray shift, DeviceArray mean, DeviceArray variance) {
        return batchNorm(x, scale, shift, mean, variance, BatchNormOptions.DEFAULTS);
    }

    /** Makes a batch normalisation, with options. */
    public DeviceArray batchNorm(
            DeviceArray x,
            DeviceArray scale,
            DeviceArray shift,
            DeviceArray mean,
            DeviceArray variance,
            BatchNormOptions options) {
        return on.newArray(out -> DnnApi.batchNorm(
                on.stream,
                x.handle,
                scale.handle,
                shift.handle,
                mean.handle,
                variance.handle,
                options.values.handle(),
                out));
    }

    /** Writes a batch normalisation to a given array. */
    public void batchNorm(
            DeviceArray x,
            DeviceArray scale,
            DeviceArray shift,
            DeviceArray mean,
            DeviceArray variance,
            DeviceArray y) {
        batchNorm(x, scale, shift, mean, variance, y, BatchNormOptions.DEFAULTS);
    }

    /** Writes a batch normalisation to a given array, with options. */
    public void batchNorm(
            DeviceArray x,
            DeviceArray scale,
            DeviceArray shift,
            DeviceArray mean,
            DeviceArray variance,
            DeviceArray y,
            BatchNormOptions options) {
        int status = DnnApi.batchNormInto(
                on.stream,
                x.handle,
                scale.handle,
                shift.handle,
                mean.handle,
                variance.handle,
                options.values.handle(),
                y.handle);
        check(keeping(status, on, options, x, scale, shift), mean, variance, y);
    }

    /**
     * Normalises a batch by its own mean and variance. Unless they are null, it moves {@code runningMean} and
     * {@code runningVariance} towards them by the momentum, the second towards the unbiased variance.
     */
    public BatchNormResult batchNormTraining(
            DeviceArray x, DeviceArray scale, DeviceArray shift, DeviceArray runningMean, DeviceArray runningVariance) {
        return batchNormTraining(x, scale, shift, runningMean, runningVariance, BatchNormOptions.DEFAULTS);
    }

    /** Makes a normalised batch and its statistics, with options. */
    public BatchNormResult batchNormTraining(
            DeviceArray x,
            DeviceArray scale,
            DeviceArray shift,
            DeviceArray runningMean,
            DeviceArray runningVariance,
            BatchNormOptions options) {
        long[] mean = new long[1];
        long[] variance = new long[1];
        DeviceArray y = on.newArray(out -> DnnApi.batchNormTraining(
                on.stream,
                x.handle,
                scale.handle,
                shift.handle,
                options.values.handle(),
                optional(runningMean),
                optional(runningVariance),
                out,
                mean,
                variance));
        return new BatchNormResult(y, on.adopt(mean), on.adopt(variance));
    }

    /** Writes a normalised batch and its statistics to given arrays. */
    public void batchNormTraining(
            DeviceArray x,
            DeviceArray scale,
            DeviceArray shift,
            DeviceArray runningMean,
            DeviceArray runningVariance,
            DeviceArray y,
            DeviceArray mean,
            DeviceArray variance) {
        batchNormTraining(x, scale, shift, runningMean, runningVariance, y, mean, variance, BatchNormOptions.DEFAULTS);
    }

    /** Writes a normalised batch and its statistics to given arrays, with options. */
    public void batchNormTraining(
            DeviceArray x,
            DeviceArray scale,
            DeviceArray shift,
            DeviceArray runningMean,
            DeviceArray runningVariance,
            DeviceArray y,
            DeviceArray mean,
            DeviceArray variance,
            BatchNormOptions options) {
        int status = DnnApi.batchNormTrainingInto(
                on.stream,
                x.handle,
                scale.handle,
                shift.handle,
                options.values.handle(),
                optional(runningMean),
                optional(runningVariance),
                y.handle,
                mean.handle,
                variance.handle);
        check(keeping(status, on, options, x, scale, shift), runningMean, runningVariance, y, mean, variance);
    }

    /**
     * Makes the gradients of a batch normalisation by its input, its scale and its shift, from the statistics that it
     * used.
     */
    public BatchNormGradients batchNormBackward(
            DeviceArray x, DeviceArray scale, DeviceArray mean, DeviceArray variance, DeviceArray dy) {
        return batchNormBackward(x, scale, mean, variance, dy, BatchNormOptions.DEFAULTS);
    }

    /** Makes the gradients of a batch normalisation, with options. */
    public BatchNormGradients batchNormBackward(
            DeviceArray x,
            DeviceArray scale,
            DeviceArray mean,
            DeviceArray variance,
            DeviceArray dy,
            BatchNormOptions options) {
        long[] dscale = new long[1];
        long[] dshift = new long[1];
        DeviceArray dx = on.newArray(out -> DnnApi.batchNormBackward(
                on.stream,
                x.handle,
                scale.handle,
                mean.handle,
                variance.handle,
                dy.handle,
                options.values.handle(),
                out,
                dscale,
                dshift));
        return new BatchNormGradients(dx, on.adopt(dscale), on.adopt(dshift));
    }

    /** Writes the gradients of a batch normalisation to given arrays. Any may be null, and is then not computed. */
    public void batchNormBackward(
            DeviceArray x,
            DeviceArray scale,
            DeviceArray mean,
            DeviceArray variance,
            DeviceArray dy,
            DeviceArray dx,
            DeviceArray dscale,
            DeviceArray dshift) {
        batchNormBackward(x, scale, mean, variance, dy, dx, dscale, dshift, BatchNormOptions.DEFAULTS);
    }

    /** Writes the gradients of a batch normalisation to given arrays, with options. */
    public void batchNormBackward(
            DeviceArray x,
            DeviceArray scale,
            DeviceArray mean,
            DeviceArray variance,
            DeviceArray dy,
            DeviceArray dx,
            DeviceArray dscale,
            DeviceArray dshift,
            BatchNormOptions options) {
        int status = DnnApi.batchNormBackwardInto(
                on.stream,
                x.handle,
                scale.handle,
                mean.handle,
                variance.handle,
                dy.handle,
                options.values.handle(),
                optional(dx),
                optional(dscale),
                optional(dshift));
        check(keeping(status, on, options, x, scale, mean), variance, dy, dx, dscale, dshift);
    }
}
