package culvert.bench;

import static culvert.bench.Measure.demand;

import culvert.ConvolutionOptions;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceGraph;
import culvert.samples.Examples;
import culvert.samples.LenetNetwork;
import culvert.samples.Mnist;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** The lenet sample's network, on the data that CULVERT_DATA names. */
final class LenetCases {
    private LenetCases() {}

    static void run(DeviceContext gpu, String name) throws IOException {
        Path data = Path.of(System.getenv("CULVERT_DATA"));
        LenetNetwork network = new LenetNetwork(gpu, data.resolve("lenet"), new ConvolutionOptions());
        Examples set = Mnist.read(data.resolve("mnist"), "t10k");
        Measure.print(name, "java", name.equals("lenet/1") ? one(gpu, network, set) : all(network, set));
    }

    private static double one(DeviceContext gpu, LenetNetwork network, Examples set) {
        DeviceArray image = gpu.upload(set.images(new int[] {0}), 1, 1, 28, 28);
        DeviceArray[] probabilities = new DeviceArray[1];
        DeviceGraph graph = gpu.record(() -> probabilities[0] = network.forward(image));
        double time = Measure.steady(() -> {
            gpu.replay(graph);
            gpu.synchronize();
        });
        demand(Examples.likeliest(probabilities[0].toFloatArray())[0] == set.label(0), "lenet/1: the digit is wrong");
        return time;
    }

    private static double all(LenetNetwork network, Examples set) {
        float[] images = set.images(IntStream.range(0, set.count()).toArray());
        int[][] labels = new int[1][];
        double time = Measure.steady(() -> labels[0] = Examples.likeliest(network.classify(images)));
        long correct = IntStream.range(0, set.count())
                .filter(i -> labels[0][i] == set.label(i))
                .count();
        demand(correct == 9903, "lenet/10000: " + correct + " labels are right, and not 9903");
        return time;
    }
}
