package culvert.bench;

import culvert.CulvertException;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Answers bench/sweep/sweep.py for Culvert. Each call has a scope, which frees its result. */
public final class Sweep {
    private Sweep() {}

    public static void main(String[] args) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        warmUp();
        String line = lines.readLine();
        while (line != null) {
            try (DeviceContext gpu = DeviceContext.open()) {
                Function<DeviceContext, Object> work = prepare(gpu, line);
                for (line = lines.readLine(); "time".equals(line); line = lines.readLine()) {
                    System.out.println(batches(gpu, work, Math.max(1, Math.round(1e6 / batches(gpu, work, 1, 1))), 3));
                }
            }
        }
    }

    /** The JIT needs more calls than one case makes to compile the paths that they all share. */
    private static void warmUp() {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceArray x = gpu.zeros(ElementType.FLOAT32, 8);
            batches(gpu, scope -> x.multiply(2).add(x).eval().sum(), 1000, 30);
        }
    }

    /** Prints the values to compare, or an empty line if the work fails. */
    private static Function<DeviceContext, Object> prepare(DeviceContext gpu, String line) {
        SweepInputs inputs = new SweepInputs(gpu, SweepCase.parse(line));
        try {
            Function<DeviceContext, Object> work = new SweepWork(inputs).work();
            try (DeviceContext scope = gpu.scope()) {
                System.out.println(new SweepInputs(scope, inputs.drawn())
                        .probe(work.apply(scope))
                        .mapToObj(Double::toString)
                        .collect(Collectors.joining(" ")));
            }
            return work;
        } catch (CulvertException failure) {
            System.err.println(line + ": " + failure);
            System.out.println();
            return null;
        }
    }

    private static double batches(DeviceContext gpu, Function<DeviceContext, Object> work, long calls, int least) {
        List<Long> times = new ArrayList<>();
        for (long total = 0; times.size() < least || total < 25e6; total += times.get(times.size() - 1)) {
            long start = System.nanoTime();
            for (long call = 0; call < calls; call++) {
                try (DeviceContext scope = gpu.scope()) {
                    Objects.requireNonNull(work.apply(scope));
                }
            }
            gpu.synchronize();
            times.add(System.nanoTime() - start);
        }
        Collections.sort(times);
        return (double) times.get(times.size() / 2) / calls;
    }
}
