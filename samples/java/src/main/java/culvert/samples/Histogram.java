package culvert.samples;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import culvert.FloatView;
import culvert.IntView;

/** Counts values into bins. Each group counts a stretch in shared memory, and then adds its counts to the whole. */
public final class Histogram {
    public static final int BINS = 256;
    public static final int STRETCH = 16_384;

    private Histogram() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceArray values = gpu.random().normal(gpu.random().create(1234), 0, 1, ElementType.FLOAT32, 10_000_000);
            Timing.report(gpu, "share within one deviation", () -> {
                DeviceArray counts = gpu.zeros(ElementType.INT32, BINS);
                count(gpu, values.floats(), counts.ints());
                return counts.slice(0, bin(-1), bin(1)).sum().item() / values.size();
            });
        }
    }

    public static void count(DeviceContext gpu, FloatView values, IntView counts) {
        int length = values.length();
        gpu.forEachGroup((length + STRETCH - 1) / STRETCH, BINS, group -> {
            int first = group.index() * STRETCH;
            int[] own = new int[BINS];
            group.forEach(Math.min(STRETCH, length - first), k -> group.atomicAdd(own, bin(values.get(first + k)), 1));
            group.forEach(BINS, bin -> counts.atomicAdd(bin, own[bin]));
        });
    }

    /** The bins cover -4 to 4, and the outer two take the rest. */
    public static int bin(float value) {
        return Math.max(0, Math.min((int) ((value + 4) * (BINS / 8f)), BINS - 1));
    }
}
