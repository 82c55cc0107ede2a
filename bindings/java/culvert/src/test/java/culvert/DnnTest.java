package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import culvert.flat.BlasApi;
import culvert.flat.DnnApi;
import culvert.flat.RuntimeApi;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class DnnTest extends OnDevice {
    private final Dnn dnn = gpu.dnn();
    private final DeviceArray x = line(1, 2, 3, 4);
    private final DeviceArray filter = line(1, 10);

    @Test
    void convolutionTakesItsOptionsAndANullBias() {
        assertBoth(
                dnn.convolution(x, filter, floats(100)),
                y -> dnn.convolution(x, filter, floats(100), y),
                121,
                132,
                143);
        ConvolutionOptions options =
                new ConvolutionOptions().stride(3).padding(1).dilation(2).tf32(false);
        assertBoth(dnn.convolution(x, filter, null, options), y -> dnn.convolution(x, filter, null, y, options), 20, 3);
        assertNear(
                dnn.convolution(x.reshape(1, 2, 2), filter.reshape(2, 1, 1), null, new ConvolutionOptions().groups(2)),
                1,
                2,
                30,
                40);
        assertRefused("stride", () -> dnn.convolution(x, filter, null, options.stride(0)));
    }

    @Test
    void convolutionGradientsComeInOrderAndMayBeLeftOut() {
        DeviceArray dy = line(1, 0, 2);
        LayerGradients all = dnn.convolutionBackward(x, filter, dy);
        assertBoth(all.dx(), dx -> dnn.convolutionBackward(x, filter, dy, dx, null, null), 1, 10, 2, 20);
        assertBoth(all.dweights(), dw -> dnn.convolutionBackward(x, filter, dy, null, dw, null), 7, 10);
        assertBoth(all.dbias(), db -> dnn.convolutionBackward(x, filter, dy, null, null, db), 3);
        all.close();
        assertFalse(all.dx().isOpen() || all.dweights().isOpen() || all.dbias().isOpen());
    }

    @Test
    void theAlgorithmThatRanCanBeRead() {
        dnn.convolution(x, filter, null, new ConvolutionOptions().deterministic(true));
        assertNotEquals(ConvolutionAlgorithm.AUTO, Dnn.lastAlgorithm(ConvolutionPass.FORWARD));
        assertFalse(Dnn.lastAlgorithmName(ConvolutionPass.FORWARD).isEmpty());
        ConvolutionOptions fft =
                new ConvolutionOptions().algorithm(ConvolutionAlgorithm.FFT).stride(2);
        assertEquals(
                ErrorStatus.UNSUPPORTED,
                assertFails(CulvertException.class, "FFT", () -> dnn.convolution(x, filter, null, fft))
                        .status());
    }

    @Test
    void shapesFollowOptionsThatCannotChange() {
        long[] shape = {2, 3, 9, 8};
        long[] stride = {2, 1};
        ConvolutionOptions options = new ConvolutionOptions().stride(stride);
        stride[0] = 0;
        assertArrayEquals(new long[] {2, 5, 4, 7}, Dnn.convolutionShape(shape, new long[] {5, 3, 3, 2}, options));
        assertArrayEquals(new long[] {2, 3, 3, 4}, Dnn.poolingShape(shape, new long[] {3, 2}));
        assertArrayEquals(new long[] {2, 7}, Dnn.linearShape(shape, new long[] {7, 216}));
    }

    @Test
    void poolingTakesItsKindWindowAndOptions() {
        long[] window = {2};
        assertBoth(dnn.maxPool(x, 2), y -> dnn.pooling(PoolingKind.MAX, x, window, y), 2, 4);
        assertNear(dnn.averagePool(x, 2), 1.5, 3.5);
        assertNear(
                dnn.pooling(
                        PoolingKind.AVERAGE_INSIDE,
                        x,
                        window,
                        new PoolingOptions().stride(3).padding(1)),
                1,
                3.5);
        DeviceArray dy = line(5, 7);
        assertBoth(
                dnn.poolingBackward(PoolingKind.MAX, x, window, dy),
                dx -> dnn.poolingBackward(PoolingKind.MAX, x, window, dy, dx),
                0,
                5,
                0,
                7);
    }

    @Test
    void aLinearLayerKeepsItsArgumentsInOrder() {
        DeviceArray rows = x.reshape(2, 2);
        DeviceArray weights = filter.reshape(1, 2);
        assertBoth(dnn.linear(rows, weights, floats(100)), y -> dnn.linear(rows, weights, floats(100), y), 121, 143);
        assertNear(dnn.linear(rows, weights, null, new LinearOptions().tf32(true)), 21, 43);
        DeviceArray dy = floats(1, 2).reshape(2, 1);
        LayerGradients all = dnn.linearBackward(rows, weights, dy);
        assertBoth(all.dx(), dx -> dnn.linearBackward(rows, weights, dy, dx, null, null), 1, 10, 2, 20);
        assertBoth(all.dweights(), dw -> dnn.linearBackward(rows, weights, dy, null, dw, null), 7, 10);
        assertBoth(all.dbias(), db -> dnn.linearBackward(rows, weights, dy, null, null, db), 3);
    }

    @Test
    void activationsTakeTheirKindAndAlpha() {
        DeviceArray signs = floats(-1, 2);
        DeviceArray dy = floats(4, 6);
        assertBoth(dnn.relu(signs), y -> dnn.relu(signs, y), 0, 2);
        assertBoth(dnn.sigmoid(signs), y -> dnn.sigmoid(signs, y), 0.268941, 0.880797);
        assertBoth(dnn.tanh(signs), y -> dnn.tanh(signs, y), Math.tanh(-1), Math.tanh(2));
        ActivationOptions half = new ActivationOptions().alpha(0.5);
        assertNear(dnn.activation(ActivationKind.ELU, signs, half), Math.expm1(-1) / 2, 2);
        ActivationKind leaky = ActivationKind.LEAKY_RELU;
        assertBoth(
                dnn.activationBackward(leaky, signs, dy, half),
                dx -> dnn.activationBackward(leaky, signs, dy, dx, half),
                2,
                6);
    }

    @Test
    void softmaxGradientsStartFromTheOutput() {
        DeviceArray scores = line(0, (float) Math.log(3));
        DeviceArray dy = line(16, 0);
        DeviceArray p = dnn.softmax(scores, 2);
        DeviceArray log = dnn.logSoftmax(scores, 2);
        assertBoth(p, y -> dnn.softmax(scores, 2, y), 0.25, 0.75);
        assertBoth(log, y -> dnn.logSoftmax(scores, 2, y), Math.log(0.25), Math.log(0.75));
        assertBoth(dnn.softmaxBackward(p, 2, dy), dx -> dnn.softmaxBackward(p, 2, dy, dx), 3, -3);
        assertBoth(dnn.logSoftmaxBackward(log, 2, dy), dx -> dnn.logSoftmaxBackward(log, 2, dy, dx), 12, -12);
    }

    @Test
    void responseNormalisationTakesItsConstants() {
        // x / (2 + 3 x²), whose slope at 1 is -1/25.
        LrnOptions options = new LrnOptions().alpha(3).beta(1).k(2);
        DeviceArray one = line(1);
        DeviceArray dy = line(50);
        assertBoth(dnn.lrn(one, 1, options), y -> dnn.lrn(one, 1, y, options), 0.2);
        assertBoth(dnn.lrnBackward(one, 1, dy, options), dx -> dnn.lrnBackward(one, 1, dy, dx, options), -2);
    }

    @Test
    void batchNormalisationKeepsItsVectorsInOrder() {
        DeviceArray batch = line(1, 5);
        DeviceArray scale = floats(6);
        DeviceArray shift = floats(10);
        DeviceArray mean = floats(1);
        DeviceArray variance = floats(2);
        BatchNormOptions options = new BatchNormOptions().epsilon(5);
        BatchNormResult made = dnn.batchNormTraining(batch, scale, shift, mean, variance, options.momentum(0.5));
        assertNear(mean, 2);
        assertNear(variance, 5);
        assertBoth(
                made.y(),
                y -> dnn.batchNormTraining(batch, scale, shift, null, null, y, mean, variance, options),
                6,
                14);
        assertBoth(made.mean(), copy -> gpu.copy(mean, copy), 3);
        assertBoth(made.variance(), copy -> gpu.copy(variance, copy), 4);
        assertBoth(
                dnn.batchNorm(batch, scale, shift, mean, variance, options),
                y -> dnn.batchNorm(batch, scale, shift, mean, variance, y, options),
                6,
                14);

        DeviceArray dy = line(3, 6);
        BatchNormOptions fixed = options.fixedStatistics(true);
        BatchNormGradients all = dnn.batchNormBackward(batch, scale, mean, variance, dy, fixed);
        assertBoth(
                all.dx(), dx -> dnn.batchNormBackward(batch, scale, mean, variance, dy, dx, null, null, fixed), 6, 12);
        assertBoth(
                all.dscale(), ds -> dnn.batchNormBackward(batch, scale, mean, variance, dy, null, ds, null, fixed), 2);
        assertBoth(all.dshift(), ds -> dnn.batchNormBackward(batch, scale, mean, variance, dy, null, null, ds), 9);
    }

    @Test
    void theLibraryHasItsOwnSwitch() {
        long[] shape = {3, 2};
        long[] tooShort = {42};
        assertEquals(
                CulvertLibrary.DNN,
                assertThrows(CulvertException.class, () -> DnnApi.linearShape(shape, shape, null))
                        .library());
        DnnApi.setExceptionsEnabled(false);
        try {
            assertEquals(RuntimeApi.CULVERT_INVALID_ARGUMENT, DnnApi.linearShape(shape, shape, tooShort));
            assertEquals(42, tooShort[0]);
            assertTrue(BlasApi.getExceptionsEnabled());
            assertRefused("int32", () -> dnn.relu(gpu.zeros(ElementType.INT32, 1)));
        } finally {
            DnnApi.setExceptionsEnabled(true);
        }
    }

    private DeviceArray floats(float... values) {
        return gpu.upload(values);
    }

    /** A batch of one, with one channel and one spatial axis. */
    private DeviceArray line(float... values) {
        return gpu.upload(values, 1, 1, values.length);
    }

    private void assertNear(DeviceArray array, double... expected) {
        assertArrayEquals(expected, gpu.convert(array, ElementType.FLOAT64).toDoubleArray(), 1e-4);
    }

    /** Checks a layer's new array, and what its twin writes to a given one. */
    private void assertBoth(DeviceArray made, Consumer<DeviceArray> write, double... expected) {
        DeviceArray given = gpu.zeros(made.type(), made.shape());
        write.accept(given);
        assertNear(made, expected);
        assertNear(given, expected);
    }
}
