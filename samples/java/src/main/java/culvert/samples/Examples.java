package culvert.samples;

import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Labelled grey images of 28 x 28 bytes. */
public final class Examples {
    static final int SIDE = 28;
    static final int AREA = SIDE * SIDE;
    static final int CLASSES = 10;

    private final byte[] pixels;
    private final byte[] labels;

    Examples(byte[] pixels, byte[] labels) {
        this.pixels = pixels;
        this.labels = labels;
    }

    /** For each image, the class with the highest of its ten scores. */
    public static int[] likeliest(float[] scores) {
        int[] best = new int[scores.length / CLASSES];
        for (int i = 0; i < best.length; i++) {
            for (int other = 1; other < CLASSES; other++) {
                best[i] = scores[i * CLASSES + other] > scores[i * CLASSES + best[i]] ? other : best[i];
            }
        }
        return best;
    }

    /** The number of images. */
    public int count() {
        return labels.length;
    }

    /** The class of one image. */
    public int label(int index) {
        return labels[index];
    }

    /** The chosen images in turn, with pixels from 0 to 1. */
    public float[] images(int[] chosen) {
        float[] images = new float[chosen.length * AREA];
        for (int i = 0; i < images.length; i++) {
            images[i] = (pixels[chosen[i / AREA] * AREA + i % AREA] & 0xff) / 255f;
        }
        return images;
    }

    Examples range(int start, int stop) {
        return new Examples(
                Arrays.copyOfRange(pixels, start * AREA, stop * AREA), Arrays.copyOfRange(labels, start, stop));
    }

    /** How many a network gets right. It is given a batch at a time, so that memory stays modest. */
    int correct(Function<float[], float[]> network) {
        int batch = 500;
        int correct = 0;
        for (int first = 0; first < count(); first += batch) {
            int[] chosen =
                    IntStream.range(first, Math.min(first + batch, count())).toArray();
            int[] answers = likeliest(network.apply(images(chosen)));
            for (int i = 0; i < answers.length; i++) {
                correct += answers[i] == label(first + i) ? 1 : 0;
            }
        }
        return correct;
    }
}
