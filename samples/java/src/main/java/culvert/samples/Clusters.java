package culvert.samples;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.Eigenpairs;
import culvert.ElementType;
import culvert.SparseMatrix;
import culvert.Spectrum;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** Finds the communities of a graph by spectral clustering. A node's own is its number modulo their count. */
public final class Clusters {
    private static final int COMMUNITIES = 6;
    private static final int NODES = 60_000;
    private static final int LINKS = 8 * NODES;

    private Clusters() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            SparseMatrix links = drawGraph(gpu);
            DeviceArray degrees = gpu.sparse().multiply(links, gpu.ones(ElementType.FLOAT64, NODES));
            DeviceArray factors = degrees.pow(-0.5).eval();
            Eigenpairs leading =
                    gpu.solver().eigsh(gpu.sparse().scale(links, factors, factors), COMMUNITIES, Spectrum.LARGEST);

            // Each node becomes a point on a sphere, where those of one community lie together.
            DeviceArray points = leading.vectors()
                    .divide(leading.vectors().square().sum(1, true).sqrt())
                    .eval();
            DeviceArray labels = group(gpu, points).reshape(NODES / COMMUNITIES, COMMUNITIES);
            double share = labels.equal(labels.median(0)).mean().item();

            System.out.println(Arrays.stream(leading.values().toDoubleArray())
                    .mapToObj(value -> String.format(Locale.ROOT, "%.4f", value))
                    .collect(Collectors.joining(" ", "eigenvalues: ", "")));
            System.out.printf(Locale.ROOT, "share of nodes with their own community: %.4f%n", share);
        }
    }

    /** A fifth of the links go anywhere, and the others stay within a community. */
    private static SparseMatrix drawGraph(DeviceContext gpu) {
        SplittableRandom random = new SplittableRandom(1234);
        int[] from = new int[LINKS];
        int[] to = new int[LINKS];
        double[] weights = new double[LINKS];
        for (int link = 0; link < LINKS; link++) {
            from[link] = link % NODES;
            int community = random.nextInt(5) == 0 ? random.nextInt(COMMUNITIES) : link % COMMUNITIES;
            to[link] = COMMUNITIES * random.nextInt(NODES / COMMUNITIES) + community;
            weights[link] = 1;
        }
        SparseMatrix oneWay = gpu.sparse().fromCoo(NODES, NODES, from, to, weights);
        return gpu.sparse().add(oneWay, gpu.sparse().transpose(oneWay));
    }

    /** By k-means, where each centre starts at the point that is farthest from those before it. */
    private static DeviceArray group(DeviceContext gpu, DeviceArray points) {
        DeviceArray centres = gpu.zeros(ElementType.FLOAT64, COMMUNITIES, COMMUNITIES);
        for (int k = 0; k < COMMUNITIES; k++) {
            centres.index(0, k)
                    .assign(points.index(
                            0,
                            points.matmul(centres.transpose()).max(1).argmin().getLong()));
        }
        DeviceArray names = gpu.math().arange(ElementType.INT64, COMMUNITIES).expandDims(1);
        for (int step = 0; step < 5; step++) {
            DeviceArray sums =
                    names.equal(points.matmul(centres.transpose()).argmax(1)).matmul(points);
            centres.assign(sums.divide(sums.square().sum(1, true).sqrt()));
        }
        return points.matmul(centres.transpose()).argmax(1);
    }
}
