package culvert.samples;

import culvert.CulvertException;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.ElementType;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;

/** Trains a small convolutional network on MNIST's digits, or on shapes that it draws. */
public final class Train {
    private static final int BATCH = 32;

    private Train() {}

    public static void main(String[] args) {
        String mnist = null;
        int steps = 500;
        for (String arg : args) {
            String value = arg.substring(arg.indexOf('=') + 1);
            if (arg.matches("--mnist=.+")) {
                mnist = value;
            } else if (arg.matches("--steps=0*[1-9][0-9]{0,8}")) {
                steps = Integer.parseInt(value);
            } else {
                Usage.refuse(arg, "train [--mnist=DIR] [--steps=500]");
            }
        }
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceRandom generator = gpu.random().create(1234);
            Split split = mnist == null ? Split.of(Shapes.draw(gpu, generator, 5000)) : read(Path.of(mnist));
            train(gpu, generator, split, steps);
        } catch (CulvertException | IOException | InvalidPathException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    private record Split(Examples training, Examples heldOut) {
        /** Holds out the first fifth. */
        static Split of(Examples all) {
            return new Split(all.range(all.count() / 5, all.count()), all.range(0, all.count() / 5));
        }
    }

    private static Split read(Path folder) throws IOException {
        boolean training = Mnist.has(folder, "train");
        Examples examples = Mnist.read(folder, training ? "train" : "t10k");
        if (training && Mnist.has(folder, "t10k")) {
            return new Split(examples, Mnist.read(folder, "t10k"));
        }
        if (examples.count() < 5) {
            throw InputFile.bad(folder, "needs at least 5 images, so that a fifth can be held out");
        }
        return Split.of(examples);
    }

    private static void train(DeviceContext gpu, DeviceRandom generator, Split split, int steps) {
        System.out.println("device: " + gpu.device() + "\ntraining on: " + split.training.count() + " examples");
        SmallNetwork network = new SmallNetwork(gpu, generator);
        DeviceArray chosen = gpu.allocate(ElementType.INT32, BATCH);
        double losses = 0;
        int shown = 0;
        for (int step = 1; step <= steps; step++) {
            gpu.random().integers(generator, 0, split.training.count() - 1L, chosen);
            losses += network.learn(split.training, chosen.toIntArray(), 0.04 * (steps - step + 1) / steps);
            if (step % 50 == 0 || step == steps) {
                System.out.printf(Locale.ROOT, "step %d of %d: loss %.4f%n", step, steps, losses / (step - shown));
                losses = 0;
                shown = step;
            }
        }
        int count = split.heldOut.count();
        int correct = split.heldOut.correct(network::classify);
        System.out.printf(
                Locale.ROOT,
                "accuracy: %.2f%% (%d of %d examples that it did not train on)%n",
                100.0 * correct / count,
                correct,
                count);
    }
}
