package culvert.bench;

import static culvert.bench.Measure.demand;
import static culvert.bench.Measure.perCall;

import com.sun.management.ThreadMXBean;
import culvert.Blas;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceGraph;
import culvert.ElementType;
import culvert.HostData;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

final class MemoryCases {
    private MemoryCases() {}

    static void transfer(DeviceContext gpu, String name) {
        DeviceArray x = gpu.allocate(ElementType.FLOAT32, Measure.bytesOf(name) / Float.BYTES);
        Measure.print(
                name,
                "java",
                Measure.transfer(
                        name,
                        host -> {
                            gpu.upload(HostData.of(host), x);
                            gpu.synchronize();
                        },
                        host -> gpu.download(x, HostData.of(host))));
    }

    static void smallCalls(DeviceContext gpu, String name) {
        int size = name.equals("call") ? 0 : name.equals("dot") ? 1024 : 256;
        DeviceArray x = gpu.ones(ElementType.FLOAT32, size);
        Blas blas = gpu.blas();
        Runnable scal = () -> blas.scal(Measure.GROWTH, x);
        Runnable dot = () -> demand(blas.dot(x, x) == size, "the result is wrong");
        double time =
                switch (name) {
                    case "call" -> withGarbageCounted(scal);
                    case "scal" -> perCall(1000, scal, gpu::synchronize);
                    case "dot" -> perCall(200, dot, () -> {});
                    case "allocate" ->
                        perCall(
                                1000,
                                () -> gpu.allocate(ElementType.FLOAT32, 16 << 20)
                                        .close(),
                                gpu::synchronize);
                    default -> {
                        DeviceGraph graph = gpu.record(() -> {
                            for (int i = 0; i < 100; i++) {
                                scal.run();
                            }
                        });
                        yield perCall(10, () -> gpu.replay(graph), gpu::synchronize);
                    }
                };
        Measure.checkSquares(name, size, blas.dot(x, x));
        Measure.print(name, "java", time);
    }

    /** The figure is the longest gap between two allocations of another thread, and not a median. */
    static void pause(DeviceContext gpu) throws InterruptedException {
        float[] host = new float[64 << 20];
        host[host.length - 1] = 7;
        DeviceArray x = gpu.allocate(ElementType.FLOAT32, host.length);
        DeviceArray load = gpu.ones(ElementType.FLOAT32, host.length);
        int calls = gpu.device().backend().equals("cpu") ? 2 : 300;
        Runnable upload = () -> {
            for (int i = 0; i < calls; i++) {
                gpu.blas().scal(-1, load);
            }
            gpu.upload(HostData.of(host), x);
        };
        upload.run();
        System.gc();

        AtomicBoolean measuring = new AtomicBoolean();
        AtomicLong longest = new AtomicLong();
        Thread allocator = new Thread(() -> {
            Object[] recent = new Object[64];
            long last = System.nanoTime();
            for (int i = 0; !Thread.currentThread().isInterrupted(); i = (i + 1) % recent.length) {
                recent[i] = new byte[4096];
                long now = System.nanoTime();
                if (measuring.get()) {
                    longest.accumulateAndGet(now - last, Math::max);
                }
                last = now;
            }
        });
        allocator.start();
        // The heap first grows to its working size.
        Thread.sleep(1000);
        measuring.set(true);
        Thread.sleep(1500);
        long alone = longest.getAndSet(0);
        long collections = -collections();
        for (int i = 0; i < 30; i++) {
            upload.run();
        }
        collections += collections();
        allocator.interrupt();
        allocator.join();
        demand(collections > 0 && x.getDouble(host.length - 1) == 7, "pause: no collection ran, or the copy is wrong");
        System.err.printf(
                "pause: %d collections ran; with no uploads the longest stall is %.1f ms%n", collections, alone / 1e6);
        Measure.print("pause", "java", (double) longest.get());
    }

    private static double withGarbageCounted(Runnable call) {
        double time = perCall(100_000, call, () -> {});
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long garbage = -threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 1_000_000; i++) {
            call.run();
        }
        garbage += threads.getCurrentThreadAllocatedBytes();
        System.err.printf("call: Java makes %d bytes of garbage in a million calls%n", garbage);
        return time;
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }
}
