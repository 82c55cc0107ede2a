package culvert.samples;

import culvert.ConvolutionOptions;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.Dnn;
import culvert.ElementType;
import culvert.HostData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/** The trained network of NVIDIA's mnistCUDNN sample. */
public final class LenetNetwork {
    private record Layer(DeviceArray weights, DeviceArray bias) {}

    private final DeviceContext gpu;
    private final ConvolutionOptions options;
    private final Layer conv1;
    private final Layer conv2;
    private final Layer ip1;
    private final Layer ip2;

    /** Reads the weights in a folder. */
    public LenetNetwork(DeviceContext gpu, Path folder, ConvolutionOptions options) throws IOException {
        this.gpu = gpu;
        this.options = options;
        conv1 = readLayer(folder, "conv1", 20, 1, 5, 5);
        conv2 = readLayer(folder, "conv2", 50, 20, 5, 5);
        ip1 = readLayer(folder, "ip1", 500, 800);
        ip2 = readLayer(folder, "ip2", Examples.CLASSES, 500);
    }

    /** Makes the ten probabilities of each image of a batch. */
    public DeviceArray forward(DeviceArray images) {
        try (DeviceContext scope = gpu.scope()) {
            Dnn dnn = scope.dnn();
            DeviceArray x = dnn.maxPool(dnn.convolution(images, conv1.weights, conv1.bias, options), 2);
            x = dnn.maxPool(dnn.convolution(x, conv2.weights, conv2.bias, options), 2);
            x = dnn.lrn(dnn.relu(dnn.linear(x, ip1.weights, ip1.bias)), 5);
            return scope.keep(dnn.softmax(dnn.linear(x, ip2.weights, ip2.bias), 1));
        }
    }

    /** The same from the host and back. */
    public float[] classify(float[] images) {
        try (DeviceArray x = gpu.upload(images, images.length / Examples.AREA, 1, Examples.SIDE, Examples.SIDE);
                DeviceArray probabilities = forward(x)) {
            return probabilities.toFloatArray();
        }
    }

    private Layer readLayer(Path folder, String name, long... shape) throws IOException {
        return new Layer(
                readFloats(folder.resolve(name + ".bin"), shape),
                readFloats(folder.resolve(name + ".bias.bin"), shape[0]));
    }

    private DeviceArray readFloats(Path path, long... shape) throws IOException {
        DeviceArray array = gpu.allocate(ElementType.FLOAT32, shape);
        byte[] bytes = InputFile.read(path, false);
        if (bytes.length != array.bytes()) {
            throw InputFile.bad(
                    path, "has " + bytes.length + " bytes, but its " + array.size() + " floats need " + array.bytes());
        }
        gpu.upload(
                HostData.of(
                        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer()),
                array);
        return array;
    }
}
