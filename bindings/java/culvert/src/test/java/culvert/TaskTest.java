package culvert;

import static culvert.ElementType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskTest extends OnDevice {
    private final DeviceArray dense = matrix(4, 1, 1, 3);
    private final SparseMatrix sparse = gpu.sparse().fromDense(dense);
    private final DeviceArray b = vector(6, 7);
    private final Solver solver = gpu.solver();

    @Test
    void eachSolverHasAnAsyncForm() {
        for (CompletableFuture<Factorization> factors : List.of(
                solver.choleskyAsync(dense), solver.ldlAsync(sparse), solver.luAsync(sparse), solver.qrAsync(dense))) {
            assertHolds(factors.thenCompose(f -> solver.solveAsync(f, b)).join(), 1, 2);
            assertSame(gpu, factors.join().context());
        }
        assertHolds(solver.solveAsync(sparse, b).join(), 1, 2);
        assertHolds(solver.leastSquaresAsync(dense, b).join().x(), 1, 2);
        Preconditioner jacobi =
                solver.preconditionerAsync(sparse, PreconditionerKind.JACOBI).join();
        assertHolds(
                solver.cgAsync(sparse, b, new IterationOptions().preconditioner(jacobi))
                        .join()
                        .x(),
                1,
                2);
        LinearOperator twice = LinearOperator.of(FLOAT64, 2, (x, y) -> y.assign(x.multiply(2)));
        assertHolds(solver.gmresAsync(twice, b).join().x(), 3, 3.5);
        assertHolds(solver.eigshAsync(sparse, 1, Spectrum.LARGEST).join().values(), (7 + Math.sqrt(5)) / 2);
        assertHolds(solver.svdAsync(matrix(3, 0, 0, 2)).join().s(), 3, 2);

        Factorization f = solver.factorAsync(dense).join();
        solver.refactorAsync(matrix(2, 0, 0, 1), f).join();
        assertHolds(solver.solve(f, b), 3, 7);
        assertInstanceOf(SingularException.class, failureOf(solver.luAsync(matrix(1, 1, 1, 1))));
    }

    @Test
    void eachReaderHasAnAsyncForm(@TempDir Path folder) {
        Path file = folder.resolve("file");
        assertInstanceOf(BadFileException.class, failureOf(gpu.readNpyAsync(file)));
        gpu.writeSparse(sparse, file);
        assertHolds(gpu.sparse().toDense(gpu.readSparseAsync(file).join()), 4, 1, 1, 3);
        assertHolds(gpu.readDenseAsync(file).join(), 4, 1, 1, 3);
        gpu.writeCsv(b, file);
        assertHolds(gpu.readCsvAsync(file).join().values(), 6, 7);
        gpu.writeNpz(Map.of("b", b), file);
        assertHolds(gpu.readNpzAsync(file).join().get("b"), 6, 7);
    }

    @Test
    void anAsyncSolveUsesItsInputsAsTheyWere() {
        for (int turn = 0; turn < 50; turn++) {
            DeviceArray a = gpu.copy(dense);
            DeviceArray side = gpu.copy(b);
            CompletableFuture<DeviceArray> x = solver.solveAsync(a, side);
            a.close();
            gpu.fill(0, side);
            assertHolds(x.join(), 1, 2);
        }
    }

    @Test
    void workGetsAScopeAndOnlyItsResultOutlivesIt() {
        CompletableFuture<Void> mayGo = new CompletableFuture<>();
        long arrays = gpu.count(ResourceKind.ARRAY);
        CompletableFuture<DeviceArray> result = gpu.async(scope -> {
            mayGo.join();
            return b.add(scope.ones(FLOAT64, 2)).eval().multiply(2).eval();
        });
        assertFalse(result.isDone());
        mayGo.complete(null);
        assertSame(gpu, result.join().context());
        assertEquals(arrays + 1, gpu.count(ResourceKind.ARRAY));
        assertHolds(result.join(), 14, 16);
        assertSame(b, gpu.async(scope -> b).join());
        assertInstanceOf(ArithmeticException.class, failureOf(gpu.async(scope -> Math.negateExact(Long.MIN_VALUE))));
    }

    private record Answer(String name, IterationResult solved, List<Object> more) {}

    private Answer answer(DeviceContext scope) {
        DeviceContext inner = scope.scope();
        DeviceArray row = inner.ones(FLOAT64, 3, 2).index(0, 1);
        return new Answer(
                "all",
                scope.solver().cg(sparse, b),
                List.of(row, Map.of("svd", scope.solver().svd(dense)), new Object[] {b.slice(0, 1, 2), b}));
    }

    @Test
    void allThatWorkReturnsOrThrowsIsKept() {
        Answer found = gpu.async(this::answer).join();
        assertHolds(found.solved().x(), 1, 2);
        assertHolds((DeviceArray) found.more().get(0), 1, 1);
        assertTrue(((Svd) ((Map<?, ?>) found.more().get(1)).get("svd")).vh().isOpen());
        assertHolds((DeviceArray) ((Object[]) found.more().get(2))[0], 7);

        IterationOptions once = new IterationOptions().stepLimit(1);
        Throwable failure = failureOf(gpu.async(scope -> scope.solver().cg(sparse, b, once)));
        assertTrue(assertInstanceOf(NotConvergedException.class, failure)
                .lastIterate()
                .isOpen());
    }

    @Test
    void whatWorkReturnsTooLateIsClosed() {
        long objects = gpu.count(ResourceKind.ANY);
        CompletableFuture<Void> isDone = new CompletableFuture<>();
        CompletableFuture<Void> mayReturn = new CompletableFuture<>();
        CompletableFuture<Answer> late = gpu.async(scope -> {
            Answer made = answer(scope);
            isDone.complete(null);
            mayReturn.join();
            return made;
        });
        isDone.join();
        late.cancel(false);
        mayReturn.complete(null);
        assertComesDownTo(objects);
        assertHolds(b, 6, 7);
    }

    @Test
    void workMayViewAnInputThatHasBeenClosedAndReturnTheView() {
        long objects = gpu.count(ResourceKind.ANY);
        DeviceArray input = matrix(1, 2, 3, 4);
        CompletableFuture<Void> mayGo = new CompletableFuture<>();
        CompletableFuture<DeviceArray> column = gpu.async(
                scope -> {
                    mayGo.join();
                    return input.transpose().index(0, 1);
                },
                input);
        input.close();
        mayGo.complete(null);
        try (DeviceArray view = column.join();
                DeviceArray flipped = view.flip(0)) {
            assertArrayEquals(new double[] {2, 4}, view.toDoubleArray());
            assertArrayEquals(new double[] {4, 2}, flipped.toDoubleArray());
        }
        assertComesDownTo(objects);
    }

    @Test
    void aUseComesAfterTheTaskThatChangesItsObject() {
        Factorization f = solver.lu(dense);
        for (int turn = 1; turn < 40; turn++) {
            CompletableFuture<Void> renewed = solver.refactorAsync(matrix(1.0 / turn, 0, 0, 1), f);
            assertHolds(
                    turn % 2 == 0 ? solver.solve(f, b) : solver.solveAsync(f, b).join(), 6 * turn, 7);
            DeviceArray x = gpu.zeros(FLOAT64, 2);
            CompletableFuture<IterationResult> solved =
                    solver.iterateAsync(IterativeMethod.CG, sparse, b, x, new IterationOptions());
            assertHolds(x, 1, 2);
            CompletableFuture.allOf(renewed, solved).join();
        }
    }

    @Test
    void closingItsContextCancelsAFuture() {
        CompletableFuture<Void> hasBegun = new CompletableFuture<>();
        CompletableFuture<Object> future;
        try (DeviceContext other = gpu.scope()) {
            future = other.async(scope -> {
                while (true) {
                    hasBegun.complete(null);
                    scope.solver().solve(dense, b).close();
                }
            });
            hasBegun.join();
        }
        Throwable end = assertThrows(RuntimeException.class, future::join);
        assertInstanceOf(CancellationException.class, end);
    }

    @Test
    void cancellingAndTimingOutStopTheWork() {
        List<Consumer<CompletableFuture<?>>> ways = List.of(
                future -> future.cancel(false),
                future -> assertSame(future, future.orTimeout(1, TimeUnit.MILLISECONDS)));
        for (Consumer<CompletableFuture<?>> way : ways) {
            CompletableFuture<Void> hasBegun = new CompletableFuture<>();
            CompletableFuture<Throwable> stopped = new CompletableFuture<>();
            CompletableFuture<Boolean> future =
                    gpu.async(scope -> stopped.complete(assertThrows(Throwable.class, () -> {
                        while (true) {
                            scope.solver().solve(dense, b).close();
                            hasBegun.complete(null);
                        }
                    })));
            hasBegun.join();
            way.accept(future);
            assertInstanceOf(WorkCancelledException.class, stopped.join());
            assertHolds(solver.solve(dense, b), 1, 2);
        }
    }

    @Test
    void aCancelledFutureLeavesNoResultBehind() {
        long objects = gpu.count(ResourceKind.ANY);
        for (int turn = 0; turn < 200; turn++) {
            CompletableFuture<? extends AutoCloseable> made =
                    turn % 2 == 0 ? solver.luAsync(dense) : solver.cgAsync(sparse, b);
            LockSupport.parkNanos(turn * 2000L);
            if (!made.cancel(true)) {
                assertDoesNotThrow(made.join()::close);
            }
        }
        assertComesDownTo(objects);
    }

    private void assertComesDownTo(long objects) {
        for (int look = 0; look < 3000 && gpu.count(ResourceKind.ANY) > objects; look++) {
            LockSupport.parkNanos(10_000_000);
        }
        assertEquals(objects, gpu.count(ResourceKind.ANY), gpu.describeLive().toString());
    }

    @Test
    void anInterruptStopsALongCallAndStaysSet() {
        int n = 10_000;
        IterationOptions slowly = new IterationOptions().progress((steps, residual) -> {
            long end = System.nanoTime() + 2_000_000;
            while (System.nanoTime() < end) {
                Thread.onSpinWait();
            }
            Thread.currentThread().interrupt();
            return true;
        });
        SparseMatrix a =
                gpu.sparse().fromDiagonals(n, n, List.of(vector(-1), vector(2), vector(-1)), new long[] {-1, 0, 1});
        CulvertException stopped =
                assertThrows(CulvertException.class, () -> solver.cg(a, gpu.ones(FLOAT64, n), slowly));
        gpu.fill(1, b);
        assertTrue(Thread.interrupted());
        assertEquals(ErrorStatus.CANCELLED, stopped.status());
        assertHolds(b, 1, 1);
    }

    @Test
    void aBadArgumentAndAClosedObjectHaveExceptionsOfTheirOwn() {
        assertThrows(InvalidArgumentException.class, () -> gpu.blas().dot(b, vector(1, 2, 3)));
        b.close();
        assertThrows(ClosedObjectException.class, b::toDoubleArray);
        assertThrows(ClosedObjectException.class, () -> solver.solveAsync(dense, b));
    }

    private static Throwable failureOf(CompletableFuture<?> future) {
        return assertThrows(CompletionException.class, future::join).getCause();
    }
}
