package culvert.bench;

import static culvert.ElementType.FLOAT32;
import static culvert.bench.Measure.demand;

import com.sun.management.ThreadMXBean;
import culvert.BuildOptions;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceKernel;
import culvert.DeviceLambda;
import culvert.DeviceRandom;
import culvert.ElementType;
import culvert.FloatView;
import culvert.KernelGrid;
import culvert.KernelSource;
import culvert.LaunchExtents;
import culvert.samples.BlackScholes;
import culvert.samples.Histogram;
import culvert.samples.Mandelbrot;
import culvert.samples.Nbody;
import culvert.samples.TiledProduct;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Lambdas beside the same kernels by hand: in CUDA C++ on a GPU, and in parallel streams over heap arrays on the CPU.
 */
final class LambdaCases {
    private static final int QUEUED = 4;

    private final DeviceContext gpu;
    private final String name;
    private final boolean isGpu;
    private DeviceRandom seed;
    private DeviceKernel byHand;
    private final Random sizes = new Random(Long.parseLong(System.getenv().getOrDefault("CULVERT_SEED", "1")));

    LambdaCases(DeviceContext gpu, String name) {
        this.gpu = gpu;
        this.name = name;
        isGpu = gpu.device().backend().equals("cuda");
    }

    void run() {
        seed = name.contains("first") ? null : gpu.random().create(sizes.nextLong());
        switch (name.split("/", -1)[1]) {
            case "axpy" -> axpy();
            case "stencil" -> stencil();
            case "mandelbrot" -> mandelbrot();
            case "nbody" -> nbody();
            case "black-scholes" -> blackScholes();
            case "tiled-product" -> tiledProduct();
            case "histogram" -> histogram();
            case "launch" -> launch();
            default -> first();
        }
    }

    private void axpy() {
        int n = size(1 << 26, 1 << 23);
        DeviceArray x = uniform(n);
        compare(
                x.zerosLike(),
                y -> axpy(0.5f, x.floats(), y.floats(), n),
                y -> gpu.launch(kernel("axpy").over(n), x, y, 0.5f, n),
                () -> HeapTwins.axpy(0.5f, x.toFloatArray()));
    }

    private void axpy(float a, FloatView x, FloatView y, int n) {
        gpu.forEach(n, i -> y.set(i, a * x.get(i) + y.get(i)));
    }

    private void stencil() {
        int rows = size(8192, 2048);
        int columns = size(8192, 2048);
        DeviceArray grid = uniform(rows, columns);
        compare(
                grid.zerosLike(),
                next -> {
                    FloatView u = grid.floats();
                    FloatView v = next.floats();
                    gpu.forEach(
                            rows - 2,
                            columns - 2,
                            (y, x) -> v.set(
                                    y + 1,
                                    x + 1,
                                    0.25f
                                            * (u.get(y, x + 1)
                                                    + u.get(y + 2, x + 1)
                                                    + u.get(y + 1, x)
                                                    + u.get(y + 1, x + 2))));
                },
                next -> gpu.launch(tiles("stencil", rows - 2, columns - 2), grid, next, rows, columns),
                () -> HeapTwins.stencil(grid.toFloatArray(), rows, columns));
    }

    private void mandelbrot() {
        int height = size(4096, 512);
        int width = size(4096, 512);
        compare(
                gpu.zeros(ElementType.UINT8, height, width),
                picture -> Mandelbrot.draw(gpu, picture.byteView()),
                picture -> gpu.launch(tiles("mandelbrot", height, width), picture, height, width, 3.2f / width),
                () -> HeapTwins.mandelbrot(height, width));
    }

    private void nbody() {
        int stars = size(1 << 16, 2048);
        DeviceArray places = uniform(stars, 3);
        compare(
                places.zerosLike(),
                pulls -> Nbody.attract(gpu, places.floats(), pulls.floats()),
                pulls -> gpu.launch(kernel("nbody").over(stars), places, pulls, stars),
                () -> HeapTwins.nbody(places.toFloatArray()));
    }

    private void blackScholes() {
        int n = size(1 << 25, 1 << 19);
        DeviceArray spots = uniform(n).add(1).eval();
        DeviceArray strikes = uniform(n).add(1).eval();
        DeviceArray years = uniform(n);
        compare(
                spots.zerosLike(),
                prices -> BlackScholes.price(gpu, spots.floats(), strikes.floats(), years.floats(), prices.floats()),
                prices -> gpu.launch(kernel("black_scholes").over(n), spots, strikes, years, prices, n),
                () -> HeapTwins.blackScholes(spots.toFloatArray(), strikes.toFloatArray(), years.toFloatArray()));
    }

    private void tiledProduct() {
        int rows = size(2048, 256);
        int columns = size(2048, 256);
        int inner = size(2048, 256);
        DeviceArray a = uniform(rows, inner);
        DeviceArray b = uniform(inner, columns);
        compare(
                gpu.zeros(FLOAT32, rows, columns),
                c -> TiledProduct.multiply(gpu, a.floats(), b.floats(), c.floats()),
                c -> gpu.launch(
                        kernel("tiled_product").over(new LaunchExtents(columns, rows), new LaunchExtents(16, 16)),
                        a,
                        b,
                        c,
                        rows,
                        columns,
                        inner),
                () -> HeapTwins.tiledProduct(a.toFloatArray(), b.toFloatArray(), rows, columns, inner));
    }

    private void histogram() {
        int n = size(1 << 27, 1 << 23);
        DeviceArray values = gpu.random().normal(seed, 0, 1, FLOAT32, n);
        compare(
                gpu.zeros(ElementType.INT32, Histogram.BINS),
                counts -> Histogram.count(gpu, values.floats(), counts.ints()),
                counts -> gpu.launch(
                        kernel("histogram").grid((n - 1) / Histogram.STRETCH + 1, Histogram.BINS), values, counts, n),
                () -> HeapTwins.histogram(values.toFloatArray()));
    }

    /** A lambda that is made once must leave no garbage at all. */
    private void launch() {
        DeviceArray xs = gpu.ones(FLOAT32, 256);
        DeviceArray ys = xs.zerosLike();
        FloatView x = xs.floats();
        FloatView y = ys.floats();
        KernelGrid grid = kernel("axpy").grid(1, 256);
        Measure.print(
                name + "/java",
                "by-hand",
                Measure.perCall(1000, () -> gpu.launch(grid, xs, ys, 2f, 256), gpu::synchronize));
        Measure.print(name + "/java", "java", Measure.perCall(1000, () -> axpy(2, x, y, 256), gpu::synchronize));
        demand(ys.getDouble(255) == 2 * 2 * 62_000, "launch: the result is wrong");

        DeviceLambda.Item kept = i -> y.set(i, x.get(i));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Measure.perCall(1000, () -> gpu.forEach(256, kept), gpu::synchronize);
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int call = 0; call < 1000; call++) {
            gpu.forEach(256, kept);
        }
        System.err.println(name + ": 1,000 launches from Java allocated "
                + (threads.getCurrentThreadAllocatedBytes() - before) + " bytes");
    }

    /** The process has done nothing but open the device and upload. */
    private void first() {
        DeviceArray x = gpu.upload(new float[] {1, 2});
        DeviceArray y = gpu.upload(new float[] {3, 4});
        gpu.synchronize();
        long start = System.nanoTime();
        axpy(2, x.floats(), y.floats(), 2);
        gpu.synchronize();
        Measure.print(name, "java", (double) (System.nanoTime() - start));
        demand(y.toFloatArray()[1] == 8, "first: the result is wrong");
    }

    /** Each starts from the same zeros, and their first results must agree. */
    private void compare(
            DeviceArray zeros,
            Consumer<DeviceArray> lambda,
            Consumer<DeviceArray> kernel,
            Supplier<HeapTwins.Twin> onHeap) {
        DeviceArray own = zeros.eval();
        lambda.accept(own);
        HeapTwins.Twin twin = isGpu ? null : onHeap.get();
        Runnable rival = isGpu ? () -> kernel.accept(zeros) : twin.work();
        rival.run();
        DeviceArray expected = isGpu ? zeros : gpu.upload(twin.result(), zeros.type(), zeros.shape());
        demand(
                own.abs().max().item() > 0 && own.subtract(expected).abs().max().item() == 0,
                name + ": the result is wrong");
        Measure.print(name + "/java", isGpu ? "by-hand" : "IntStream", time(rival));
        Measure.print(name + "/java", "java", time(() -> lambda.accept(own)));
    }

    private double time(Runnable work) {
        Runnable batch = () -> {
            for (int k = 0; k < QUEUED; k++) {
                work.run();
            }
            gpu.synchronize();
        };
        return Measure.steady(batch) / QUEUED;
    }

    /** From the size for its device up to half as much again. */
    private int size(int onGpu, int onCpu) {
        return (int) ((isGpu ? onGpu : onCpu) * (1 + sizes.nextDouble() / 2));
    }

    private DeviceArray uniform(long... shape) {
        return gpu.random().uniform(seed, FLOAT32, shape);
    }

    private KernelGrid tiles(String kernel, int rows, int columns) {
        return kernel(kernel).over(new LaunchExtents(columns, rows), new LaunchExtents(32, 8));
    }

    private DeviceKernel kernel(String kernel) {
        if (byHand == null) {
            byHand = gpu.build(
                            KernelSource.file(Path.of(System.getenv("BENCH_KERNELS"))),
                            new BuildOptions().flags("--fmad=false"))
                    .kernel(kernel);
        }
        return byHand;
    }
}
