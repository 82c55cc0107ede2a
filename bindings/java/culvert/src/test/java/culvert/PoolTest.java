package culvert;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class PoolTest extends OnDevice {
    private static final KernelSource TWICE = KernelSource.resource(PoolTest.class, "twice.cl");

    @Test
    void everyContextWorksAtOnceWithItsOwnBuild() {
        try (DevicePool pool = DevicePool.open(kernelDevices(), TWICE)) {
            assertEquals(kernelDevices(), pool.devices());
            CyclicBarrier together = new CyclicBarrier(pool.size());
            PoolTask<KernelProgram> task = (context, program) -> {
                together.await(1, TimeUnit.MINUTES);
                DeviceArray x = context.upload(new int[] {21});
                context.launch(program.kernel("twice").over(1), x);
                assertEquals(42, x.getLong(0));
                return program;
            };
            assertEquals(
                    pool.size(),
                    pool.invokeAll(Collections.nCopies(3 * pool.size(), task)).stream()
                            .map(CompletableFuture::join)
                            .collect(Collectors.toSet())
                            .size());
        }
    }

    @Test
    void anExceptionReachesItsOwnFutureAlone() {
        try (DevicePool pool = DevicePool.open(kernelDevices(), TWICE)) {
            PoolTask<Integer> bad = (context, program) -> {
                throw new IOException("mine");
            };
            List<CompletableFuture<Integer>> futures = pool.invokeAll(List.of(bad, (context, program) -> 7));
            assertTrue(futures.stream().allMatch(CompletableFuture::isDone));
            assertInstanceOf(
                    IOException.class,
                    assertThrows(CompletionException.class, futures.get(0)::join)
                            .getCause());
            assertEquals(7, futures.get(1).join());
        }
    }

    @Test
    void whatATaskMakesClosesUnlessItIsKept() {
        try (DevicePool pool = DevicePool.open(kernelDevices().subList(0, 1), TWICE)) {
            List<DeviceResource> made = pool.submit((context, program) -> List.<DeviceResource>of(
                            context.ones(ElementType.INT32, 1),
                            program.kernel("twice"),
                            context.keep(context.ones(ElementType.INT32, 1))))
                    .join();
            assertEquals(
                    List.of(false, false, true),
                    made.stream().map(DeviceResource::isOpen).toList());
            assertEquals(1, pool.contexts().get(0).count(ResourceKind.ARRAY));
        }
    }

    @Test
    void closingWaitsForTasksAndRefusesNewOnes() {
        DevicePool pool = DevicePool.open(kernelDevices().subList(0, 1), TWICE);
        CompletableFuture<Boolean> slow = pool.submit((context, program) -> {
            Thread.sleep(100);
            pool.close();
            return program.isOpen();
        });
        CompletableFuture<Boolean> queued = pool.submit((context, program) -> program.isOpen());
        pool.close();
        assertTrue(slow.getNow(false) && queued.getNow(false));
        assertFalse(pool.contexts().get(0).isOpen());
        assertThrows(
                RejectedExecutionException.class,
                () -> pool.submit((context, program) -> 0).join());
    }

    @Test
    void aPoolNeedsADeviceAndAProgramThatBuilds() {
        assertThrows(IllegalArgumentException.class, () -> DevicePool.open(List.of(), TWICE));
        List<Device> devices = kernelDevices();
        assertThrows(BuildFailedException.class, () -> DevicePool.open(devices, KernelSource.opencl("mistake")));
    }
}
