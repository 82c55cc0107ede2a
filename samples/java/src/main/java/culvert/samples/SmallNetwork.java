package culvert.samples;

import static culvert.ActivationKind.RELU;
import static culvert.PoolingKind.MAX;

import culvert.ConvolutionOptions;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.Dnn;
import culvert.ElementType;
import java.util.Arrays;
import java.util.List;

/** Two rounds of convolution, pooling and ReLU, and a linear layer, which learn by gradient descent with momentum. */
final class SmallNetwork {
    private static final long[] WINDOW = {2};
    private static final ConvolutionOptions REPEATABLE = new ConvolutionOptions().deterministic(true);

    /** A layer's weights and bias are views of one vector, and so are their gradients: one update serves both. */
    private record Layer(
            DeviceArray values,
            DeviceArray gradient,
            DeviceArray velocity,
            DeviceArray weights,
            DeviceArray bias,
            DeviceArray dweights,
            DeviceArray dbias) {}

    /** What a round keeps for its backward pass. */
    private record Round(DeviceArray x, DeviceArray filtered, DeviceArray pooled, DeviceArray y) {}

    private record Pass(Round first, Round second, DeviceArray logs) {}

    private final DeviceContext gpu;
    private final Layer conv1;
    private final Layer conv2;
    private final Layer output;

    SmallNetwork(DeviceContext gpu, DeviceRandom generator) {
        this.gpu = gpu;
        conv1 = layer(generator, 8, 1, 5, 5);
        conv2 = layer(generator, 16, 8, 5, 5);
        output = layer(generator, Examples.CLASSES, 16 * 4 * 4);
    }

    /** The logarithms of each image's ten probabilities. */
    float[] classify(float[] images) {
        try (DeviceContext scope = gpu.scope()) {
            return forward(scope, images).logs.toFloatArray();
        }
    }

    /** Takes one step, and gives the loss before it: the mean of -log(the probability of the right class). */
    double learn(Examples examples, int[] chosen, double rate) {
        float[] slopes = new float[chosen.length * Examples.CLASSES];
        for (int i = 0; i < chosen.length; i++) {
            slopes[i * Examples.CLASSES + examples.label(chosen[i])] = -1f / chosen.length;
        }
        try (DeviceContext scope = gpu.scope()) {
            Dnn dnn = scope.dnn();
            Pass pass = forward(scope, examples.images(chosen));
            DeviceArray dlogs = scope.upload(slopes, pass.logs.shape());
            DeviceArray dsecond = scope.allocate(ElementType.FLOAT32, pass.second.y.shape());
            DeviceArray dfirst = scope.allocate(ElementType.FLOAT32, pass.first.y.shape());
            DeviceArray dscores = dnn.logSoftmaxBackward(pass.logs, 1, dlogs);
            dnn.linearBackward(pass.second.y, output.weights, dscores, dsecond, output.dweights, output.dbias);
            backward(dnn, conv2, pass.second, dsecond, dfirst);
            backward(dnn, conv1, pass.first, dfirst, null);
            for (Layer layer : List.of(conv1, conv2, output)) {
                scope.blas().scal(0.9, layer.velocity);
                scope.blas().axpy(1, layer.gradient, layer.velocity);
                scope.blas().axpy(-rate, layer.velocity, layer.values);
            }
            return scope.blas().dot(dlogs.reshape(-1), pass.logs.reshape(-1));
        }
    }

    private Pass forward(DeviceContext scope, float[] images) {
        Dnn dnn = scope.dnn();
        DeviceArray x = scope.upload(images, images.length / Examples.AREA, 1, Examples.SIDE, Examples.SIDE);
        Round first = forward(dnn, conv1, x);
        Round second = forward(dnn, conv2, first.y);
        return new Pass(first, second, dnn.logSoftmax(dnn.linear(second.y, output.weights, output.bias), 1));
    }

    private static Round forward(Dnn dnn, Layer layer, DeviceArray x) {
        DeviceArray filtered = dnn.convolution(x, layer.weights, layer.bias, REPEATABLE);
        DeviceArray pooled = dnn.maxPool(filtered, WINDOW);
        return new Round(x, filtered, pooled, dnn.relu(pooled));
    }

    private static void backward(Dnn dnn, Layer layer, Round round, DeviceArray dy, DeviceArray dx) {
        DeviceArray dpooled = dnn.activationBackward(RELU, round.pooled, dy);
        DeviceArray dfiltered = dnn.poolingBackward(MAX, round.filtered, WINDOW, dpooled);
        dnn.convolutionBackward(round.x, layer.weights, dfiltered, dx, layer.dweights, layer.dbias, REPEATABLE);
    }

    private Layer layer(DeviceRandom generator, long... shape) {
        long inputs = Arrays.stream(shape).skip(1).reduce(1, Math::multiplyExact);
        long split = shape[0] * inputs;
        long size = split + shape[0];
        DeviceArray values = gpu.random().normal(generator, 0, Math.sqrt(1.0 / inputs), ElementType.FLOAT32, size);
        DeviceArray gradient = gpu.allocate(ElementType.FLOAT32, size);
        return new Layer(
                values,
                gradient,
                gpu.zeros(ElementType.FLOAT32, size),
                values.slice(0, 0, split).reshape(shape),
                values.slice(0, split, size),
                gradient.slice(0, 0, split).reshape(shape),
                gradient.slice(0, split, size));
    }
}
