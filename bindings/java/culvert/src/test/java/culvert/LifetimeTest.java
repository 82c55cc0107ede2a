package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import culvert.flat.RuntimeApi;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LifetimeTest extends OnDevice {
    @Test
    void closeCascadesAndMayBeRepeated() {
        DeviceContext context = DeviceContext.open(device);
        DeviceArray x = context.zeros(ElementType.FLOAT32, 2, 2);
        DeviceArray row = x.index(0, 0);
        assertEquals(List.of("array 2×2 float32"), context.describeLive());
        context.close();
        context.close();
        x.close();
        assertFalse(row.isOpen());
        assertEquals(
                ErrorStatus.INVALID_HANDLE,
                assertFails(
                                CulvertException.class,
                                "x is closed",
                                () -> gpu.blas().scal(2, row))
                        .status());
        assertEquals("closed DeviceArray", row.toString());
    }

    @Test
    void forgottenObjectsAreFreed() {
        long context = DeviceContext.open(device).handle();
        gpu.zeros(ElementType.INT8, 100);
        Reaper.collect();
        assertFalse(RuntimeApi.isOpen(context));
        assertEquals(0, gpu.count(ResourceKind.ANY));
    }

    @Test
    void aCollectionReturnsOnlyOnceAllThatItFoundIsClosed() {
        for (int round = 0; round < 3; round++) {
            List<DeviceArray> arrays = new ArrayList<>();
            for (int i = 0; i < 30_000; i++) {
                arrays.add(gpu.allocate(ElementType.INT8, 1));
            }
            assertEquals(arrays.size(), gpu.count(ResourceKind.ARRAY));
            arrays.clear();
            Reaper.collect();
            assertEquals(0, gpu.count(ResourceKind.ANY));
        }
    }

    @Test
    void aReachableViewKeepsItsArrayAndContext() {
        DeviceArray view = DeviceContext.open(device)
                .upload(new int[] {1, 2, 3, 4}, 2, 2)
                .transpose()
                .index(0, 1);
        Reaper.collect();
        assertArrayEquals(new int[] {2, 4}, view.toIntArray());
    }

    @Test
    void runningOutOfMemoryCollectsGarbageAndTriesOnceMore() {
        long forgotten = gpu.zeros(ElementType.INT8, 100).handle();
        AtomicInteger tries = new AtomicInteger();
        assertFails(
                DeviceOutOfMemoryException.class,
                "32 TiB",
                () -> gpu.newArray(out -> {
                    assertTrue(tries.incrementAndGet() == 1 || !RuntimeApi.isOpen(forgotten));
                    return RuntimeApi.arrayCreate(gpu.stream, RuntimeApi.CULVERT_INT8, new long[] {1L << 45}, 0, out);
                }));
        assertEquals(2, tries.get());
    }
}
