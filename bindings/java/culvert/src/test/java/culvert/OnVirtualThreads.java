package culvert;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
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

    private void onEach(IntConsumer work) {
        List<CompletableFuture<Void>> running = new ArrayList<>();
        for (int i = 0; i < 64; i++) {
            int number = i;
            running.add(CompletableFuture.runAsync(() -> work.accept(number), threads));
        }
        running.forEach(CompletableFuture::join);
    }
}
