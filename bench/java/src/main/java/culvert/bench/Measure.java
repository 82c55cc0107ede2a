package culvert.bench;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.Supplier;

final class Measure {
    private Measure() {}

    /** Prints the median time of some runs of {@code work}, after one to warm up. Each result is checked, untimed. */
    static <T> void median(String name, int runs, Supplier<T> work, Predicate<T> isRight) {
        double[] times = new double[runs + 1];
        for (int run = 0; run <= runs; run++) {
            long start = System.nanoTime();
            T result = work.get();
            times[run] = (double) (System.nanoTime() - start);
            if (!isRight.test(result)) {
                throw new IllegalStateException(name + ": the result is wrong");
            }
        }
        Arrays.sort(times, 1, times.length);
        System.out.printf(Locale.ROOT, "%s\tjava\t%.1f%n", name, times[1 + runs / 2]);
    }
}
