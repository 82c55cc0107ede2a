package culvert.samples;

import culvert.DeviceContext;
import java.util.Locale;
import java.util.function.DoubleSupplier;

final class Timing {
    private Timing() {}

    /** Prints the answer of some work, and the least time of five runs. The first one also compiles its kernels. */
    @SuppressWarnings("try") // A scope owns results without being named.
    static void report(DeviceContext gpu, String label, DoubleSupplier work) {
        double answer = 0;
        long least = Long.MAX_VALUE;
        for (int run = 0; run < 5; run++) {
            try (DeviceContext scope = gpu.scope()) {
                long start = System.nanoTime();
                answer = work.getAsDouble();
                least = Math.min(least, System.nanoTime() - start);
            }
        }
        System.out.printf(Locale.ROOT, "%s: %.4f%ntime: %.3f ms%n", label, answer, least / 1e6);
    }
}
