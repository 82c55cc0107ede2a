package culvert.samples;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import culvert.Slice;

/** Ranks 200,000 pages by two million links, which favour the early pages. */
public final class Pagerank {
    private static final int PAGES = 200_000;

    private Pagerank() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceArray from = gpu.math().arange(ElementType.INT32, PAGES).repeat(10, 0);
            DeviceArray drawn = gpu.random().uniform(gpu.random().create(1234), ElementType.FLOAT64, from.size());
            DeviceArray to =
                    drawn.square().multiply(PAGES - 1).cast(ElementType.INT32).eval();
            Timing.report(
                    gpu,
                    "share of the first tenth",
                    () -> rank(gpu, from, to).get(Slice.to(PAGES / 10)).sum().item());
        }
    }

    @SuppressWarnings("try") // A scope owns results without being named.
    private static DeviceArray rank(DeviceContext gpu, DeviceArray from, DeviceArray to) {
        DeviceArray rank = gpu.ones(ElementType.FLOAT64, PAGES).divide(PAGES).eval();
        DeviceArray links = from.bincount(null, PAGES);
        for (int step = 0; step < 10; step++) {
            try (DeviceContext scope = gpu.scope()) {
                rank.assign(to.bincount(rank.divide(links).take(from), PAGES)
                        .multiply(0.85)
                        .add(0.15 / PAGES));
            }
        }
        return rank;
    }
}
