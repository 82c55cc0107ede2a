package culvert.bench;

import static culvert.ElementType.COMPLEX128;
import static culvert.ElementType.FLOAT32;
import static culvert.ElementType.FLOAT64;
import static culvert.ElementType.INT32;

import culvert.CulvertException;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DoubleView;
import culvert.ErrorStatus;
import culvert.IterationOptions;
import culvert.PreconditionerKind;
import culvert.SparseMatrix;
import culvert.Spectrum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** How long each kind of work goes on after it has been cancelled. The figure is the worst at some drawn moments. */
final class CancelCases {
    private static final int TRIES = 8;

    private final DeviceContext gpu;
    private final Random moments = new Random(1);

    CancelCases(DeviceContext gpu) {
        this.gpu = gpu;
    }

    void run() throws IOException {
        DeviceArray square = uniform(4096, 4096);
        DeviceArray line = square.reshape(-1);
        DoubleView view = line.doubles();
        time("gemm", on -> on.blas().gemm(square, square));
        time("dense-solve", on -> on.solver().solve(square, square));
        time("dense-qr", on -> on.solver().qr(square));
        time("formula", on -> line.sin().pow(line.exp()).sum());
        time("sort", on -> line.sort());
        time("fft", on -> on.fourier().fft(on.convert(line, COMPLEX128), line.size(), 0));
        time("lambda", on -> on.sum(view.length(), i -> Math.pow(Math.sin(view.get(i)), 1.5)));
        DeviceArray images = gpu.ones(FLOAT32, 64, 64, 64, 64);
        time("convolution", on -> on.dnn().convolution(images, on.ones(FLOAT32, 64, 64, 3, 3), null));

        SparseMatrix grid = new Laplacian(1000).upload(gpu);
        DeviceArray b = uniform(grid.rows());
        time("sparse-solve", on -> on.solver().solve(grid, b));
        DeviceArray order = gpu.convert(gpu.random().permutation(gpu.random().create(1), grid.rows()), INT32);
        SparseMatrix shuffled = gpu.sparse().submatrix(grid, order, order);
        time("sparse-shuffled", on -> on.solver().solve(shuffled, b));
        time("cg", on -> on.solver().cg(grid, b, new IterationOptions().tolerance(1e-2)));
        time("multigrid", on -> on.solver().preconditioner(grid, PreconditionerKind.AMG));
        time("eigsh", on -> on.solver().eigsh(grid, 2, Spectrum.SMALLEST));

        Path file = Files.createTempFile("culvert", "");
        try {
            gpu.writeSparse(grid, file);
            time("read-sparse", on -> on.readSparse(file));
            gpu.writeCsv(square.slice(0, 0, 1024), file);
            time("read-csv", on -> on.readCsv(file));
            gpu.writeNpy(square, file);
            time("read-npy", on -> on.readNpy(file));
        } finally {
            Files.delete(file);
        }
    }

    private DeviceArray uniform(long... shape) {
        return gpu.random().uniform(gpu.random().create(1234), FLOAT64, shape);
    }

    private void time(String name, Consumer<DeviceContext> work) {
        long start = System.nanoTime();
        try (DeviceContext scope = gpu.scope()) {
            work.accept(scope);
            scope.synchronize();
        }
        long length = System.nanoTime() - start;
        long worst = 0;
        for (int i = 0; i < TRIES; i++) {
            CompletableFuture<Long> end = new CompletableFuture<>();
            CompletableFuture<Boolean> future = gpu.async(on -> end.complete(repeatUntilStopped(on, work)));
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20) + moments.nextLong(length));
            long cancelled = System.nanoTime();
            Measure.demand(future.cancel(true), name + ": the work has failed");
            worst = Math.max(worst, end.orTimeout(1, TimeUnit.MINUTES).join() - cancelled);
        }
        Measure.print("cancel/" + name, "java", (double) worst);
    }

    /** Gives the time at which it stopped. */
    private static long repeatUntilStopped(DeviceContext on, Consumer<DeviceContext> work) {
        while (true) {
            try (DeviceContext scope = on.scope()) {
                work.accept(scope);
                scope.synchronize();
            } catch (CulvertException failure) {
                Measure.demand(failure.status() == ErrorStatus.CANCELLED, failure.getMessage());
                on.synchronize();
                return System.nanoTime();
            }
        }
    }
}
