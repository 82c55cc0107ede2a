package culvert.samples;

import culvert.ConvolutionAlgorithm;
import culvert.ConvolutionOptions;
import culvert.ConvolutionPass;
import culvert.CulvertException;
import culvert.DeviceContext;
import culvert.Dnn;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads handwritten digits with a trained LeNet. */
public final class Lenet {
    private static final String USAGE = """
            lenet --weights=DIR [--algorithm=auto|gemm|fft|winograd|direct] [--mnist=DIR] [IMAGE.pgm...]
            The weights are NVIDIA's, and cannot come with Culvert. DIR is mnistCUDNN/data in NVIDIA's cuDNN samples.
            With no image and no --mnist, the three images in that folder are read.""";

    private final List<String> images = new ArrayList<>();
    private String weights;
    private String mnist;
    private ConvolutionAlgorithm algorithm;

    private Lenet(String[] args) {
        for (String arg : args) {
            String value = arg.substring(arg.indexOf('=') + 1);
            if (arg.matches("--weights=.+")) {
                weights = value;
            } else if (arg.matches("--mnist=.+")) {
                mnist = value;
            } else if (arg.matches("--algorithm=(auto|gemm|fft|winograd|direct)")) {
                algorithm = ConvolutionAlgorithm.valueOf(value.toUpperCase(Locale.ROOT));
            } else if (arg.startsWith("-")) {
                Usage.refuse(arg, USAGE);
            } else {
                images.add(arg);
            }
        }
        if (weights == null) {
            Usage.refuse("lenet without --weights", USAGE);
        }
        if (images.isEmpty() && mnist == null) {
            List.of("one", "three", "five").forEach(name -> images.add(weights + "/" + name + "_28x28.pgm"));
        }
    }

    public static void main(String[] args) {
        Lenet lenet = new Lenet(args);
        try (DeviceContext gpu = DeviceContext.open()) {
            lenet.run(gpu);
        } catch (CulvertException | IOException | InvalidPathException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    private void run(DeviceContext gpu) throws IOException {
        ConvolutionOptions options =
                new ConvolutionOptions().algorithm(algorithm == null ? ConvolutionAlgorithm.AUTO : algorithm);
        LenetNetwork network = new LenetNetwork(gpu, Path.of(weights), options);
        for (String image : images) {
            float[] probabilities = network.classify(Pgm.read(Path.of(image)));
            System.out.print(image + ": " + Examples.likeliest(probabilities)[0] + "\n ");
            for (float probability : probabilities) {
                System.out.printf(Locale.ROOT, " %.7f", probability);
            }
            System.out.println();
        }
        if (mnist != null) {
            Examples set = Mnist.read(Path.of(mnist), "t10k");
            System.out.println("correct: " + set.correct(network::classify) + " of " + set.count());
        }
        if (algorithm != null) {
            String kind = Dnn.lastAlgorithm(ConvolutionPass.FORWARD).name().toLowerCase(Locale.ROOT);
            System.out.println("algorithm: " + kind + " (" + Dnn.lastAlgorithmName(ConvolutionPass.FORWARD) + ")");
        }
    }
}
