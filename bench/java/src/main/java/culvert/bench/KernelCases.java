package culvert.bench;

import static culvert.bench.Measure.demand;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceKernel;
import culvert.ElementType;
import culvert.KernelGrid;
import culvert.KernelProgram;
import culvert.KernelSource;
import culvert.Reduction;
import java.util.Map;

final class KernelCases {
    private static final String AXPY = """
            extern "C" __global__ void axpy(const float* x, float* y, float a, int n) {
                int i = blockIdx.x * blockDim.x + threadIdx.x;
                if (i < n) y[i] += a * x[i];
            }
            """;

    private static final int ITEMS = 256;
    private static final long COUNT = 1L << 28;
    private static final int QUEUED = 8;

    private KernelCases() {}

    static void launch(DeviceContext gpu) {
        if (!gpu.device().backend().equals("cuda")) {
            return;
        }
        KernelGrid grid = gpu.build(KernelSource.cuda(AXPY)).kernel("axpy").grid(1, ITEMS);
        DeviceArray x = gpu.ones(ElementType.FLOAT32, ITEMS);
        DeviceArray y = gpu.zeros(ElementType.FLOAT32, ITEMS);
        int batch = 1000;
        int[] batches = {0};
        double time = Measure.steady(() -> {
            for (int i = 0; i < batch; i++) {
                gpu.launch(grid, x, y, 2f, ITEMS);
            }
            gpu.synchronize();
            batches[0]++;
        });
        demand(y.getDouble(ITEMS - 1) == 2.0 * batch * batches[0], "launch: the result is wrong");
        Measure.print("launch", "java", time / batch);
    }

    @SuppressWarnings("try") // A scope owns results without being named.
    static void expression(DeviceContext gpu) {
        DeviceArray x = gpu.ones(ElementType.FLOAT32, 16);
        DeviceArray y = gpu.full(x.type(), x.shape(), 2.5);
        DeviceArray z = x.zerosLike();
        double time = Measure.perCall(
                2000,
                () -> {
                    try (DeviceContext scope = gpu.scope()) {
                        z.assign(x.multiply(2).add(y).abs().subtract(0.5).sqrt());
                    }
                },
                gpu::synchronize);
        demand(z.getDouble(15) == 2, "expression: the result is wrong");
        Measure.print("expression", "java", time);
    }

    static void map(DeviceContext gpu) {
        DeviceArray x = uniform(gpu, 1);
        DeviceArray y = uniform(gpu, 2);
        DeviceArray z = gpu.zeros(ElementType.FLOAT32, COUNT);
        double time = perFormula(gpu, () -> gpu.map("a * x + sin(y)", Map.of("a", 2, "x", x, "y", y), z));
        for (long i = COUNT - 1; i >= 0; i -= 9_999_991) {
            demand(
                    Math.abs(2 * x.getDouble(i) + Math.sin(y.getDouble(i)) - z.getDouble(i)) < 1e-5,
                    "map: the result is wrong");
        }
        Measure.print("map", "java", time);
    }

    static void reduce(DeviceContext gpu) {
        DeviceArray x = uniform(gpu, 1);
        DeviceArray sum = gpu.zeros(ElementType.FLOAT32);
        double time = perFormula(gpu, () -> gpu.math().reduce(Reduction.SUM, "x", Map.of("x", x), sum));
        demand(Math.abs(sum.getDouble() / COUNT - 0.5) < 1e-4, "reduce: the result is wrong");
        Measure.print("reduce", "java", time);
    }

    /** One build, as cache/compile/NONCE or cache/load/NONCE. bench.sh gives each a process of its own. */
    static void cache(DeviceContext gpu, String name) {
        boolean loads = name.startsWith("cache/load/");
        // The nonce makes the code new to every cache, the driver's too.
        String nonce = name.substring(name.lastIndexOf('/') + 1);
        KernelSource source = KernelSource.cuda(AXPY.replace("i < n", "i < n && n != -" + nonce));
        // Another program loads the classes first.
        gpu.build(KernelSource.cuda(AXPY)).kernel("axpy");

        long start = System.nanoTime();
        KernelProgram program = gpu.build(source);
        DeviceKernel kernel = program.kernel("axpy");
        long time = System.nanoTime() - start;

        DeviceArray y = gpu.ones(ElementType.FLOAT32, ITEMS);
        gpu.launch(kernel.grid(1, ITEMS), gpu.ones(ElementType.FLOAT32, ITEMS), y, 2f, ITEMS);
        demand(program.isCached() == loads && y.getDouble(ITEMS - 1) == 3, name + ": the cache or the result is wrong");
        Measure.print("cache/java", loads ? "java" : "baseline", (double) time);
    }

    private static DeviceArray uniform(DeviceContext gpu, long seed) {
        return gpu.random().uniform(gpu.random().create(seed), ElementType.FLOAT32, COUNT);
    }

    private static double perFormula(DeviceContext gpu, Runnable call) {
        Runnable work = () -> {
            for (int i = 0; i < QUEUED; i++) {
                call.run();
            }
            gpu.synchronize();
        };
        return Measure.steady(work) / QUEUED;
    }
}
