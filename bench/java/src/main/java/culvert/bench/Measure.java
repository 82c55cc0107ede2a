package culvert.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

final class Measure {
    /** What each scal multiplies a vector of ones by, so that its length shows how many ran. */
    static final float GROWTH = 1.00001f;

    private Measure() {}

    static void demand(boolean holds, String what) {
        if (!holds) {
            throw new IllegalStateException(what);
        }
    }

    static void print(String name, String contender, double nanoseconds) {
        System.out.printf(Locale.ROOT, "%s\t%s\t%.1f%n", name, contender, nanoseconds);
    }

    /** Prints the median time of some runs of {@code work}, after one to warm up. Each result is checked, untimed. */
    static <T> void median(String name, int runs, Supplier<T> work, Predicate<T> isRight) {
        time(1, work, isRight);
        print(name, "java", time(runs, work, isRight));
    }

    /** The median time of {@code work}, in at least 3 runs and 0.7 s, after 0.3 s of warming up. */
    static double steady(Runnable work) {
        repeat(work, 1, 3e8);
        return repeat(work, 3, 7e8);
    }

    /** The median time of one call, in batches that each end with {@code finish}. As many batches warm up the JIT. */
    static double perCall(int batch, Runnable call, Runnable finish) {
        Supplier<Boolean> run = () -> {
            for (int i = 0; i < batch; i++) {
                call.run();
            }
            finish.run();
            return true;
        };
        time(31, run, done -> done);
        return time(31, run, done -> done) / batch;
    }

    /** Checks the vector's dot product with itself after a case. The scal and graph cases make 62,000 calls. */
    static void checkSquares(String name, int size, double squares) {
        int calls = name.equals("scal") || name.equals("graph") ? 62_000 : 0;
        demand(
                Math.abs(squares - size * Math.pow(GROWTH, 2.0 * calls)) <= 0.02 * squares,
                name + ": the result is wrong");
    }

    static int bytesOf(String transfer) {
        String size = transfer.contains("/") ? transfer.substring(transfer.indexOf('/') + 1) : "256MiB";
        return Integer.parseInt(size.replaceAll("\\D", ""))
                << (size.endsWith("MiB") ? 20 : size.endsWith("KiB") ? 10 : 0);
    }

    /** Times an upload or a download of a heap array, each of which waits for its copy, and checks a round trip. */
    static double transfer(String name, Consumer<float[]> upload, Consumer<float[]> download) {
        float[] sent = new float[bytesOf(name) / Float.BYTES];
        float[] received = new float[sent.length];
        for (int i = 0; i < sent.length; i++) {
            sent[i] = (float) (i % 1000);
        }
        upload.accept(sent);
        download.accept(received);
        Arrays.fill(received, -1);
        boolean up = name.startsWith("upload");
        Supplier<Boolean> copy = () -> {
            (up ? upload : download).accept(up ? sent : received);
            return true;
        };
        int runs = Math.max(11, Math.min((1 << 30) / bytesOf(name), 3001));
        time(runs, copy, done -> done);
        double result = time(runs, copy, done -> done);
        if (up) {
            download.accept(received);
        }
        demand(Arrays.equals(sent, received), name + ": the copy is wrong");
        return result;
    }

    private static double repeat(Runnable work, int runs, double nanoseconds) {
        List<Long> times = new ArrayList<>();
        long total = 0;
        while (times.size() < runs || total < nanoseconds) {
            long start = System.nanoTime();
            work.run();
            long time = System.nanoTime() - start;
            times.add(time);
            total += time;
        }
        Collections.sort(times);
        return times.get(times.size() / 2).doubleValue();
    }

    private static <T> double time(int runs, Supplier<T> work, Predicate<T> isRight) {
        long[] times = new long[runs];
        for (int run = 0; run < runs; run++) {
            long start = System.nanoTime();
            T result = work.get();
            times[run] = System.nanoTime() - start;
            demand(isRight.test(result), "the result is wrong");
        }
        Arrays.sort(times);
        return (double) times[runs / 2];
    }
}
