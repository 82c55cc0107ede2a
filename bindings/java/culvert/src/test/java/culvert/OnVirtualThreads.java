package culvert;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** It needs Java 21 or later. There are far more threads than carriers, so they share those and move between them. */
class OnVirtualThreads extends OnDevice {
    private final ExecutorService threads = (ExecutorService)
            Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);

    OnVirtualThreads() throws ReflectiveOperationException {}

    @AfterEach
    void stopThreads() {
        threads.shutdown();
    }

    @Test
    void eachHasItsOwnCurrentDevice() {
        onEach(number -> {
            if (number % 2 == 0) {
                device.setCurrent();
            }
            for (int turn = 0; turn < 5; turn++) {
                LockSupport.parkNanos(1_000_000);
                assertEquals(number % 2 == 0, Device.currentReason().contains("current device"));
            }
        });
    }

    @Test
    void aRecordingBelongsToTheOneThatBeganIt() {
        onEach(number -> {
            try (DeviceContext own = DeviceContext.open(device)) {
                DeviceArray x = own.upload(new double[] {1});
                DeviceGraph graph = own.record(() -> {
                    for (int turn = 0; turn < 5; turn++) {
                        own.map("2 * x", Map.of("x", x), x);
                        CompletableFuture.runAsync(() -> assertRefused("another thread", () -> own.fill(0, x)), threads)
                                .join();
                    }
                });
                own.replay(graph);
                assertHolds(x, 32);
            }
        });
    }

    @Test
    void oneThatWaitsLeavesItsCarrierToOthersAndCanBeInterrupted() {
        CompletableFuture<Void> mayEnd = new CompletableFuture<>();
        DeviceArray a = matrix(2, 0, 0, 4);
        DeviceArray x = vector(2, 4);
        CompletableFuture<Void> holder = gpu.async(scope -> mayEnd.join(), x);
        // Each solve writes x, and so waits for that task, which only a later virtual thread ends.
        Factorization f = gpu.solver().lu(a);
        DeviceArray b = vector(6, 8);
        Future<?> interrupted = threads.submit(() -> {
            Thread.currentThread().interrupt();
            assertThrows(WorkCancelledException.class, () -> gpu.solver().solve(f, b, x));
            assertTrue(Thread.interrupted());
        });
        assertDoesNotThrow(() -> interrupted.get());
        onEach(number -> {
            if (number == 63) {
                mayEnd.complete(null);
            }
            gpu.solver().solve(f, b, x);
        });
        holder.join();
        assertHolds(x, 3, 2);
    }

    @Test
    void waitsGiveTheirResultsAndTheirFailures() {
        onEach(number -> {
            try (DeviceContext scope = gpu.scope()) {
                DeviceArray x = scope.upload(new double[] {number, 1});
                DoubleView view = x.doubles();
                assertEquals(number + 1, x.sum().item());
                assertEquals(number + 1, scope.sum(2, i -> view.get(i)));
                assertEquals(number * number + 1, scope.blas().dot(x, x));
                assertHolds(x, number, 1);
                SingularException failure = assertThrows(
                        SingularException.class, () -> scope.solver().lu(scope.ones(ElementType.FLOAT64, 2, 2)));
                assertTrue(Arrays.toString(failure.getStackTrace()).contains("OnVirtualThreads"));
            }
        });
    }

    private void onEach(IntConsumer work) {
        List<CompletableFuture<Void>> running = new ArrayList<>();
        for (int i = 0; i < 64; i++) {
            int number = i;
            running.add(CompletableFuture.runAsync(() -> work.accept(number), threads));
        }
        running.forEach(CompletableFuture::join);
    }
}
