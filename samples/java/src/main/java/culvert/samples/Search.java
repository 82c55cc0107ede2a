package culvert.samples;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import culvert.MathOptions;
import culvert.Reduction;
import culvert.TopK;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;

/** Finds the ten nearest of a million float16 vectors, and checks them on the host. */
public final class Search {
    private static final int COUNT = 1_000_000;
    private static final int LENGTH = 32;
    private static final int WANTED = 10;

    private Search() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceArray floats =
                    gpu.random().uniform(gpu.random().create(1234), ElementType.FLOAT32, COUNT + 1, LENGTH);
            DeviceArray all = gpu.convert(floats, ElementType.FLOAT16);

            Map<String, DeviceArray> values = Map.of("x", all.slice(0, 0, COUNT), "q", all.index(0, COUNT));
            DeviceArray distances = gpu.math().reduce(Reduction.SUM, "(x - q)^2", values, new MathOptions().axis(1));
            TopK nearest = gpu.math().topK(distances, WANTED, 0, new MathOptions().smallest(true));

            long[] indices = nearest.indices().toLongArray();
            float[] squares = nearest.values().toFloatArray();
            for (int i = 0; i < WANTED; i++) {
                System.out.printf(Locale.ROOT, "vector %d: squared distance %.3f%n", indices[i], squares[i]);
            }
            gpu.convert(all, floats);
            int correct = countCorrect(floats.toFloatArray(), indices, squares);
            System.out.println(correct + " of " + WANTED + " neighbours are correct");
            if (correct != WANTED) {
                System.exit(1);
            }
        }
    }

    /** The number of the results that have their true distance and their true place. The last vector is the query. */
    private static int countCorrect(float[] vectors, long[] indices, float[] squares) {
        double[] exact = new double[COUNT];
        for (int i = 0; i < COUNT * LENGTH; i++) {
            double difference = vectors[i] - vectors[COUNT * LENGTH + i % LENGTH];
            exact[i / LENGTH] += difference * difference;
        }
        int correct = 0;
        for (int place = 0; place < WANTED; place++) {
            double own = exact[(int) indices[place]];
            long nearer = Arrays.stream(exact).filter(other -> other < own).count();
            correct += nearer == place && Math.abs(squares[place] - own) < 1e-5 ? 1 : 0;
        }
        return correct;
    }
}
