package culvert.samples;

import culvert.ArrayExpression;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.ElementType;
import culvert.Slice;

/** Finds eight clusters among half a million points. */
public final class Kmeans {
    private static final int CLUSTERS = 8;

    private Kmeans() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceRandom seed = gpu.random().create(1234);
            DeviceArray truth = gpu.random().normal(seed, 0, 10, ElementType.FLOAT32, CLUSTERS, 16);
            DeviceArray noise = gpu.random().normal(seed, 0, 1, ElementType.FLOAT32, 62_500L * CLUSTERS, 16);
            DeviceArray points = truth.tile(62_500, 1).add(noise).eval();
            Timing.report(
                    gpu,
                    "largest error of a centre",
                    () -> fit(gpu, points).subtract(truth).abs().max().item());
        }
    }

    private static DeviceArray fit(DeviceContext gpu, DeviceArray points) {
        DeviceArray centres = points.get(Slice.to(CLUSTERS)).eval();
        for (int step = 0; step < 5; step++) {
            try (DeviceContext scope = gpu.scope()) {
                DeviceArray nearest =
                        points.expandDims(1).subtract(centres).square().sum(-1).argmin(1);
                ArrayExpression members = scope.math()
                        .arange(ElementType.INT64, CLUSTERS)
                        .expandDims(1)
                        .equal(nearest);
                centres.assign(members.matmul(points).divide(members.sum(1, true)));
            }
        }
        return centres;
    }
}
