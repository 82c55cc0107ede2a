package culvert.bench;

import static culvert.ElementType.FLOAT32;
import static culvert.ElementType.FLOAT64;
import static culvert.ElementType.INT64;
import static culvert.bench.Measure.demand;
import static culvert.bench.Measure.steady;

import culvert.Device;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.Factorization;
import culvert.HostData;
import culvert.SolverMethod;
import culvert.SolverOptions;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

final class DenseCases {
    private static final int LU_SIZE = 8192;
    private static final int LAST = LU_SIZE - 1;

    private DenseCases() {}

    static void gemm(DeviceContext gpu, String name) {
        int n = name.equals("cpu-gemm") ? 2048 : 4096;
        float[] hostA = scattered(n * n, 0x9e3779b1);
        float[] hostB = scattered(n * n, 0x85ebca6b);
        float[] hostC = new float[n * n];
        DeviceArray a = gpu.upload(hostA, n, n);
        DeviceArray b = gpu.upload(hostB, n, n);
        DeviceArray c = gpu.allocate(FLOAT32, n, n);

        double time;
        if (name.equals("gemm-heap")) {
            time = steady(() -> {
                gpu.upload(HostData.of(hostA), a);
                gpu.upload(HostData.of(hostB), b);
                gpu.blas().gemm(1, a, b, 0, c);
                gpu.download(c, HostData.of(hostC));
            });
        } else {
            // The column-major case is cᵀ = bᵀ aᵀ, on the same memory.
            time = name.equals("gemm/column")
                    ? onDevice(gpu, b.transpose(), a.transpose(), c.transpose())
                    : onDevice(gpu, a, b, c);
            gpu.download(c, HostData.of(hostC));
        }

        checkProduct(name, n, hostA, hostB, hostC);
        Measure.print(name, "java", time);
    }

    /** The time for one of many products, which some threads share out. Each thread has a context of its own. */
    static void callers(Device device, String name) {
        int n = 512;
        int products = 640;
        int threads = Integer.parseInt(name.substring(name.indexOf('/') + 1));
        float[] hostA = scattered(n * n, 0x9e3779b1);
        float[] hostB = scattered(n * n, 0x85ebca6b);
        Runnable caller = () -> {
            try (DeviceContext own = DeviceContext.open(device)) {
                DeviceArray a = own.upload(hostA, n, n);
                DeviceArray b = own.upload(hostB, n, n);
                DeviceArray c = own.allocate(FLOAT32, n, n);
                for (int i = 0; i < products / threads; i++) {
                    own.blas().gemm(1, a, b, 0, c);
                }
                checkProduct(name, n, hostA, hostB, c.toFloatArray());
            }
        };
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            double time = steady(() -> Stream.generate(() -> CompletableFuture.runAsync(caller, pool))
                    .limit(threads)
                    .toList()
                    .forEach(CompletableFuture::join));
            Measure.print(name, "java", time / products);
        } finally {
            pool.shutdown();
        }
    }

    private static void checkProduct(String name, int n, float[] a, float[] b, float[] c) {
        for (int i = n - 1; i >= 0; i -= 97) {
            int j = i * 31 % n;
            double sum = 0;
            for (int k = 0; k < n; k++) {
                sum += (double) a[i * n + k] * b[k * n + j];
            }
            demand(Math.abs(c[i * n + j] - sum) < 2e-5 * sum, name + ": the product is wrong");
        }
    }

    static void lu(DeviceContext gpu, String name) {
        DeviceArray a = luMatrix(gpu);
        gpu.random().uniform(gpu.random().create(1234), a);
        Measure.print(name, "java", name.equals("dense") ? luFactors(gpu, a) : luChecked(gpu, a));
    }

    static void uniform(DeviceContext gpu) {
        int count = 1 << 28;
        DeviceRandom generator = gpu.random().create(1234);
        DeviceArray x = gpu.allocate(FLOAT32, count);
        double time = steady(() -> {
            gpu.random().uniform(generator, x);
            gpu.synchronize();
        });
        double[] end =
                gpu.convert(x.slice(0, count - (1 << 16), count), FLOAT64).toDoubleArray();
        DoubleSummaryStatistics seen = Arrays.stream(end).summaryStatistics();
        demand(
                seen.getMin() > 0 && seen.getMax() <= 1 && Math.abs(seen.getAverage() - 0.5) < 0.01,
                "random: the numbers are not uniform");
        Measure.print("random", "java", time);
    }

    /** A GPU's speed depends on the data, so every contender has these same values. */
    private static float[] scattered(int count, int multiplier) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = (float) ((i * multiplier) >>> 8) * 0x1p-24f;
        }
        return values;
    }

    private static double onDevice(DeviceContext gpu, DeviceArray a, DeviceArray b, DeviceArray c) {
        return steady(() -> {
            gpu.blas().gemm(1, a, b, 0, c);
            gpu.synchronize();
        });
    }

    /** Column-major, like the baseline's. */
    private static DeviceArray luMatrix(DeviceContext gpu) {
        return gpu.allocate(FLOAT64, LU_SIZE, LU_SIZE).transpose();
    }

    private static double luFactors(DeviceContext gpu, DeviceArray a) {
        DeviceArray p = gpu.allocate(INT64, LU_SIZE);
        DeviceArray l = luMatrix(gpu);
        DeviceArray u = luMatrix(gpu);
        double time = steady(() -> {
            gpu.solver().luFactors(a, p, l, u);
            gpu.synchronize();
        });
        // The last diagonal entry of l u depends on every step of the elimination.
        double entry = gpu.blas().dot(l.index(0, LAST), u.index(1, LAST));
        demand(Math.abs(entry - a.getDouble(p.getLong(LAST), LAST)) < 1e-9, "dense: the factors are wrong");
        return time;
    }

    private static double luChecked(DeviceContext gpu, DeviceArray a) {
        SolverOptions options = new SolverOptions().refinementSteps(0);
        double time = steady(() -> {
            gpu.solver().factor(a, SolverMethod.LU, options).close();
            gpu.synchronize();
        });
        // A column of the matrix solves to a unit vector.
        Factorization factors = gpu.solver().factor(a, SolverMethod.LU, options);
        DeviceArray x = gpu.solver().solve(factors, a.index(1, LAST));
        double error = Math.abs(x.getDouble(LAST) - 1) + Math.abs(gpu.blas().asum(x) - 1);
        demand(error < 1e-4, "dense/checked: the factors are wrong");
        return time;
    }
}
