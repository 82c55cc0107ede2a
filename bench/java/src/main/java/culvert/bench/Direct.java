package culvert.bench;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.Factorization;
import culvert.SparseMatrix;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.DoubleStream;

/** Answers bench/direct/direct.py for Culvert, with default settings. Each line names the files of one system. */
public final class Direct {
    private static final int FIRST_RUNS = 2;
    private static final int LATER_RUNS = 7;

    private Direct() {}

    public static void main(String[] args) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String stem = lines.readLine(); stem != null; stem = lines.readLine()) {
            try (DeviceContext gpu = DeviceContext.open()) {
                System.out.println(measure(gpu, stem));
            }
        }
    }

    private static String measure(DeviceContext gpu, String stem) {
        SparseMatrix a = gpu.readSparseNpz(Path.of(stem + ".npz"));
        DeviceArray b = gpu.readNpy(Path.of(stem + ".npy"));
        DeviceArray x = gpu.allocate(b.type(), b.shape());
        Factorization[] factors = new Factorization[1];
        double first = Double.POSITIVE_INFINITY;
        for (int run = 0; run < FIRST_RUNS; run++) {
            if (run > 0) {
                factors[0].close();
            }
            first = Math.min(first, secondsOf(gpu, () -> {
                factors[0] = gpu.solver().factor(a);
                gpu.solver().solve(factors[0], b, x);
            }));
        }
        Factorization kept = factors[0];
        double refactor = medianOf(gpu, () -> gpu.solver().refactor(a, kept));
        double solve = medianOf(gpu, () -> gpu.solver().solve(kept, b, x));
        gpu.writeNpy(x, Path.of(stem + ".x.npy"));
        return first + " " + refactor + " " + solve + " " + kept.entries() + " " + kept.method() + " " + kept.ordering()
                + " " + kept.analyses();
    }

    private static double secondsOf(DeviceContext gpu, Runnable work) {
        gpu.synchronize();
        long start = System.nanoTime();
        work.run();
        gpu.synchronize();
        return (System.nanoTime() - start) / 1e9;
    }

    private static double medianOf(DeviceContext gpu, Runnable work) {
        return DoubleStream.generate(() -> secondsOf(gpu, work))
                .limit(LATER_RUNS)
                .sorted()
                .toArray()[LATER_RUNS / 2];
    }
}
