package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class MemoryTest extends OnDevice {
    private static final ArrayOptions MAPPED = new ArrayOptions().memory(MemoryKind.MAPPED);

    @Test
    void aViewOfABufferKeepsItsMemoryAfterEverythingElseIsGone() {
        FloatBuffer values;
        try (DeviceContext context = DeviceContext.open(device)) {
            DeviceArray x = context.allocate(ElementType.FLOAT32, MAPPED, 1 << 22);
            context.fill(3, x);
            assertEquals(ByteOrder.nativeOrder(), x.asByteBuffer().order());
            assertThrows(IllegalArgumentException.class, x::asDoubleBuffer);
            values = x.asFloatBuffer().slice(1 << 21, 1 << 21);
        }
        Reaper.collect();
        device.trimPool();
        assertEquals(3, values.get((1 << 21) - 1));
        assertRefused("mapped or managed", () -> gpu.zeros(ElementType.INT8, 1).asByteBuffer());
    }

    @Test
    void aLeaseOutlivesItsArrayAndRefusesUseOnceClosed() {
        DeviceArray x = gpu.allocate(ElementType.FLOAT32, MAPPED, 4, 3);
        gpu.fill(1.5, x);
        HostLease column = x.index(1, 1).lease();
        assertEquals(10 * Float.BYTES, column.bytes());
        column.setFloat(9, 2);
        assertEquals(2, x.getDouble(3, 1));
        x.close();
        assertEquals(Float.floatToIntBits(1.5f), column.getInt(3));
        assertThrows(IndexOutOfBoundsException.class, () -> column.getFloat(10));
        assertThrows(IndexOutOfBoundsException.class, () -> column.setDouble(5, 0));
        assertThrows(IndexOutOfBoundsException.class, () -> column.getByte(-1));
        column.close();
        column.close();
        assertThrows(IllegalStateException.class, () -> column.getFloat(0));
        assertEquals(0, gpu.allocate(ElementType.INT8, MAPPED, 0).lease().bytes());
        assertRefused("mapped or managed", () -> gpu.zeros(ElementType.INT8, 1).lease());
    }

    @Test
    void anArrayOverTwoGibibytesIsSeenThroughWindows() {
        long size = (1L << 31) + 8;
        assumeTrue(device.freeMemory() > 2 * size, "this needs 4 GiB free");
        DeviceArray x = gpu.allocate(ElementType.INT8, new ArrayOptions().memory(MemoryKind.MANAGED), size);
        x.setLong(size - 1, 5);
        assertEquals(5, x.asByteBuffer(size - 4, 4).get(3));
        try (HostLease whole = x.lease()) {
            assertEquals(5, whole.getByte(size - 1));
            whole.setLong(size / Long.BYTES - 1, 7);
        }
        assertEquals(7, x.getLong(size - Long.BYTES));
        assertThrows(IllegalArgumentException.class, x::asByteBuffer);
        assertThrows(IllegalStateException.class, x::toByteArray);
    }

    @Test
    void atThePoolsLimitForgottenArraysMakeRoom() {
        device.setPoolLimit(device.memoryPool().used() + (40 << 20));
        try {
            for (int i = 0; i < 5; i++) {
                gpu.allocate(ElementType.INT8, 32 << 20);
            }
            assertFails(DeviceOutOfMemoryException.class, "limit", () -> gpu.allocate(ElementType.INT8, 1 << 30));
        } finally {
            device.setPoolLimit(Long.MAX_VALUE);
        }
    }

    @Test
    void borrowedMemoryAndStreamsAreHandedBack() throws Exception {
        CompletableFuture<Void> memoryDone = new CompletableFuture<>();
        CompletableFuture<Void> streamDone = new CompletableFuture<>();
        DeviceArray x = gpu.upload(new float[] {1, 2});
        try (DeviceStream theirs = gpu.wrapStream(gpu.interop().nativeStream(), () -> streamDone.complete(null));
                DeviceArray same = theirs.interop()
                        .wrap(gpu.interop().address(x), 8, () -> memoryDone.complete(null), ElementType.FLOAT32, 2)) {
            theirs.blas().scal(2, same);
            assertTrue(!memoryDone.isDone() && !streamDone.isDone());
        }
        CompletableFuture.allOf(memoryDone, streamDone).get(60, TimeUnit.SECONDS);
        assertArrayEquals(
                new float[] {2, 4},
                gpu.interop().fromDlpack(gpu.interop().toDlpack(x)).toFloatArray());
    }
}
