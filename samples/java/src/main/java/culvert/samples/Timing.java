package culvert.samples;

import culvert.DeviceContext;
import java.util.Locale;
import java.util.function.DoubleSupplier;

final class Timing {
    private Timing() {}

    /** Prints the answer of some work, and the least time of five or more runs, over 0.3 s after one that compiles. */
    @SuppressWarnings("try") // A scope owns results without being named.
    static void report(DeviceContext gpu, String label, DoubleSupplier work) {
        double answer = 0;
        long least = Long.MAX_VALUE;
        long total = 0;
        for (int run = 0; run < 5 || total < 3e8; run++) {
            try (DeviceContext scope = gpu.scope()) {
                long start = System.nanoTime();
                answer = work.getAsDouble();
                long time = System.nanoTime() - start;
                least = Math.min(least, time);
                total += run > 0 ? time : 0;
            }
        }
        System.out.printf(Locale.ROOT, "%s: %.4f%ntime: %.3f ms%n", label, answer, least / 1e6);
    }
}
