package culvert.samples.spark;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.ElementType;
import culvert.Reduction;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Estimates pi by the share of random points in a square that lie in its quarter circle. Point i is made of the
 * generator's values 2i and 2i + 1, wherever it is drawn, and the arithmetic is in integers. So the count is exactly
 * the same for any partitions and any mix of devices.
 */
final class MonteCarlo {
    /** The sum of two squares below it fits 64 bits. */
    private static final long SIDE = 1L << 31;

    private static final long BATCH = 1 << 20;

    private MonteCarlo() {}

    static void print(JavaSparkContext spark, int partitions, long points, long seed) {
        long share = (points - 1) / partitions + 1;
        long inside = spark.parallelize(LongStream.range(0, partitions).boxed().toList(), partitions)
                .map(part ->
                        TaskDevice.run(gpu -> count(gpu, seed, part * share, Math.min((part + 1) * share, points))))
                .reduce(Long::sum);
        System.out.printf(
                Locale.ROOT,
                "pi: %.8f, from %d of %d points%n",
                4.0 * (double) inside / (double) points,
                inside,
                points);
    }

    private static long count(DeviceContext gpu, long seed, long first, long end) {
        DeviceRandom generator = gpu.random().create(seed);
        gpu.random().seek(2 * first, generator);
        long inside = 0;
        for (long next = first; next < end; next += BATCH) {
            try (DeviceArray points =
                    gpu.random().integers(generator, 0, SIDE - 1, ElementType.INT64, Math.min(BATCH, end - next), 2)) {
                inside += gpu.math()
                        .totalLong(
                                Reduction.SUM,
                                "x^2 + y^2 < side^2",
                                Map.of("x", points.index(1, 0), "y", points.index(1, 1), "side", SIDE));
            }
        }
        return inside;
    }
}
