package culvert;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.junit.jupiter.api.Test;

/** Sixteen threads make, use, share, close and forget objects for CULVERT_LOAD_SECONDS, while garbage is collected. */
class SustainedLoad extends UnderLoad {
    private static final int THREADS = 16;
    private static final int SIZE = 256;
    private static final double SUM_OF_SOLUTION = SIZE * (SIZE + 1) * (SIZE + 2) / 12.0;

    private record Offer(DeviceArray array, double value) {}

    /** What the threads of one round share. Nothing closes it. */
    private final class Shared {
        final DeviceArray ones = filled(gpu, 1, SIZE);
        final DeviceArray tally = filled(gpu, 0, SIZE);
        final Factorization factors = gpu.solver().cholesky(secondDifference(gpu, 1));
        final AtomicLong turns = new AtomicLong();
        final AtomicReferenceArray<Offer> offers = new AtomicReferenceArray<>(4);
    }

    @Test
    void sixteenThreadsGetRightAnswersInFlatMemory() throws Exception {
        double seconds = Double.parseDouble(System.getenv().getOrDefault("CULVERT_LOAD_SECONDS", "4"));
        List<DeviceContext> owners = open(THREADS);
        // A device keeps every queue that it has made. With as many as the load can need, a late peak is no leak.
        open(4 * THREADS + 36).forEach(DeviceContext::close);
        Gauge gauge = new Gauge(device);
        long turns = 0;
        for (int round = 0; round < Gauge.ROUNDS; round++) {
            turns += runRound(owners, round, seconds / Gauge.ROUNDS);
            gauge.read();
        }
        gauge.assertFlat("16 threads took " + turns + " turns in " + seconds + " s");
        Reaper.collect();
        for (DeviceContext owner : owners) {
            assertEquals(List.of(), owner.describeLive());
            owner.close();
        }
    }

    private List<DeviceContext> open(int count) {
        List<DeviceContext> contexts = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            DeviceContext context = DeviceContext.open(device);
            contexts.add(context);
            assertSum(1, context, context.upload(new double[] {1}));
        }
        return contexts;
    }

    private long runRound(List<DeviceContext> owners, int round, double seconds) throws Exception {
        Shared shared = new Shared();
        long end = System.nanoTime() + (long) (seconds * 1e9);
        List<FutureTask<Void>> tasks = start(THREADS, index -> {
            SplittableRandom numbers = new SplittableRandom((long) round * THREADS + index);
            // Only the view keeps its array and its context alive.
            DeviceArray view = filled(DeviceContext.open(device), 3, 2, SIZE).index(0, 1);
            do {
                takeATurn(owners.get(index), numbers.nextInt(1, 101), shared);
                assertSum(3 * SIZE, owners.get(index), view);
            } while (System.nanoTime() - end < 0);
        });
        while (!tasks.stream().allMatch(FutureTask::isDone)) {
            System.gc();
            Thread.sleep(200);
        }
        finish(tasks);
        assertSum((double) shared.turns.get() * SIZE, gpu, shared.tally);
        return shared.turns.get();
    }

    private void takeATurn(DeviceContext own, int k, Shared shared) {
        // Half of the scopes are closed, and half are left to the collector with all that they hold.
        DeviceContext scope = own.scope();
        copyThroughAView(scope, k);
        multiplyAndSolve(own, 24, k);
        solveSparse(scope, k, shared);
        replayAGraph(scope, k);
        CompletableFuture<Double> dot = own.blas().dotAsync(filled(own, k, SIZE), shared.ones);
        DoubleBuffer mapped = mappedAndClosed(scope, k);
        if (k % 2 == 0) {
            scope.close();
        }
        serveARequest(k);
        for (int i = 0; i < 4; i++) {
            trade(own, k + i, shared);
        }
        assertEquals(k * SIZE, dot.join(), 0);
        assertEquals(k, mapped.get(SIZE - 1), 0);
        // Only Culvert's ordering of the sixteen streams keeps an update from being lost.
        own.blas().axpy(1, shared.ones, shared.tally);
        shared.turns.incrementAndGet();
    }

    private static void copyThroughAView(DeviceContext scope, int k) {
        // Past what a GPU's queue stages by itself.
        int count = 40_000;
        double[] values = new double[count];
        Arrays.setAll(values, i -> k + i);
        try (DeviceArray x = scope.upload(values)) {
            double[] reversed = x.slice(0, count - 1, -1, -1).toDoubleArray();
            for (int i = 0; i < count; i++) {
                assertEquals(values[count - 1 - i], reversed[i]);
            }
        }
    }

    /** It is scaled by k. For b = k everywhere, x[i] is (i + 1)(SIZE - i)/2. */
    private static SparseMatrix secondDifference(DeviceStream stream, double k) {
        int[] rows = new int[3 * SIZE - 2];
        int[] columns = new int[rows.length];
        double[] values = new double[rows.length];
        Arrays.setAll(rows, e -> (e + 1) / 3);
        Arrays.setAll(columns, e -> rows[e] + (e + 1) % 3 - 1);
        Arrays.setAll(values, e -> rows[e] == columns[e] ? 2 * k : -k);
        return stream.sparse().fromCoo(SIZE, SIZE, rows, columns, values);
    }

    private static void solveSparse(DeviceContext scope, int k, Shared shared) {
        DeviceArray b = filled(scope, k, SIZE);
        Factorization own = scope.solver().cholesky(secondDifference(scope, k));
        assertSum(SUM_OF_SOLUTION, scope, scope.solver().solve(own, b));
        assertSum(k * SUM_OF_SOLUTION, scope, scope.solver().solve(shared.factors, b));
    }

    private static void replayAGraph(DeviceContext scope, int k) {
        DeviceArray x = filled(scope, k, SIZE);
        DeviceArray y = filled(scope, 0, SIZE);
        DeviceGraph graph = scope.record(() -> scope.blas().axpy(2, x, y));
        x.close();
        for (int i = 0; i < 3; i++) {
            scope.replay(graph);
        }
        assertSum(6 * k * SIZE, scope, y);
    }

    private static DoubleBuffer mappedAndClosed(DeviceContext scope, double k) {
        ArrayOptions mapped = new ArrayOptions().memory(MemoryKind.MAPPED);
        try (DeviceArray x = scope.allocate(ElementType.FLOAT64, mapped, SIZE)) {
            scope.fill(k, x);
            return x.asDoubleBuffer();
        }
    }

    private void serveARequest(double k) {
        try (DeviceContext request = DeviceContext.open(device)) {
            DeviceArray x = request.upload(new double[SIZE]);
            DeviceStream side = request.createStream();
            side.fill(k, x);
            request.waitFor(side.recordEvent());
            assertSum(k * SIZE, request, x);
            // The context closes with this still queued.
            side.fill(0.0, x);
        }
    }

    /** Closes an array of another thread's, and reads one that another may be closing. */
    private static void trade(DeviceContext own, int k, Shared shared) {
        Offer replaced = shared.offers.getAndSet(k % 4, new Offer(filled(own, k, SIZE), k));
        if (replaced != null) {
            replaced.array().close();
        }
        Offer taken = shared.offers.get((k + 1) % 4);
        if (taken == null) {
            return;
        }
        try {
            assertEquals(taken.value() * SIZE, own.blas().dot(taken.array(), shared.ones));
        } catch (CulvertException failure) {
            assertEquals(ErrorStatus.INVALID_HANDLE, failure.status(), failure.getMessage());
            assertFalse(taken.array().isOpen());
        }
    }
}
