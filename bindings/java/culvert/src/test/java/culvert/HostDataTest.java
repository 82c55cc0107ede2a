package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import culvert.flat.RuntimeApi;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostDataTest extends OnDevice {
    @Test
    void nestedArraysKeepTheirShapeAndRaggedOnesAreRefused() {
        DeviceArray a = gpu.upload(HostData.of(new double[][][] {{{1, 2, 3}, {4, 5, 6}}}));
        assertArrayEquals(new long[] {1, 2, 3}, a.shape());
        double[][] columns = new double[3][2];
        gpu.download(a.index(0, 0).transpose(), HostData.of(columns));
        assertArrayEquals(new double[][] {{1, 4}, {2, 5}, {3, 6}}, columns);
        assertArrayEquals(
                new long[] {0, 0}, gpu.upload(HostData.of(new int[0][])).shape());
        for (Object[] bad : List.of(new int[][] {{1}, {2, 3}}, new int[][] {{1}, null}, new String[] {"a"})) {
            assertThrows(IllegalArgumentException.class, () -> HostData.of(bad));
        }
    }

    @Test
    void booleansTravelAsBytes() {
        assertArrayEquals(
                new byte[] {1, 0},
                gpu.upload(HostData.of(new boolean[] {true, false})).toByteArray());
        boolean[] flags = new boolean[2];
        gpu.download(gpu.upload(new byte[] {0, 2}), HostData.of(flags));
        assertArrayEquals(new boolean[] {false, true}, flags);
    }

    @Test
    void typedBuffersOfEveryKindAndOrderCarryTheirValues() {
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            for (IntBuffer buffer : List.of(
                    IntBuffer.allocate(5),
                    ByteBuffer.allocate(20).order(order).asIntBuffer(),
                    ByteBuffer.allocateDirect(20).order(order).asIntBuffer())) {
                buffer.put(0, new int[] {9, 1, 2, 9, 9}).position(1).limit(3);
                DeviceArray x = gpu.upload(HostData.of(buffer.asReadOnlyBuffer()));
                assertArrayEquals(new int[] {1, 2}, x.toIntArray());
                assertThrows(
                        IllegalArgumentException.class, () -> gpu.download(x, HostData.of(buffer.asReadOnlyBuffer())));
                gpu.download(x.slice(0, 1, -1, -1), HostData.of(buffer));
                assertEquals(1, buffer.position());
                assertEquals(IntBuffer.wrap(new int[] {9, 2, 1, 9, 9}), buffer.clear());
            }
        }
        assertArrayEquals(
                new short[] {'h', 'i'},
                gpu.upload(HostData.of(CharBuffer.wrap("hi"))).toShortArray());
        DoubleBuffer reversed = ByteBuffer.allocateDirect(8).asDoubleBuffer();
        gpu.downloadAsync(gpu.upload(new double[] {0.1}), HostData.of(reversed)).join();
        assertEquals(0.1, reversed.get(0));
    }

    @Test
    void anAddressIsReadAndWritten() {
        try (DeviceContext cpu = DeviceContext.open(Device.find("cpu"))) {
            DeviceArray outside = cpu.upload(new int[] {1, 2});
            long address = cpu.interop().address(outside);
            DeviceArray x = gpu.upload(HostData.ofAddress(address, 8), ElementType.INT32);
            gpu.download(x.index(0, 1), HostData.ofAddress(address, 4));
            assertArrayEquals(new int[] {2, 2}, outside.toIntArray());
        }
        assertThrows(IllegalArgumentException.class, () -> HostData.ofAddress(0, 8));
    }

    @Test
    void elementsAndConversionsKeepTheirValues(@TempDir Path folder) {
        DeviceArray x = gpu.zeros(ElementType.UINT64, 2, 2);
        x.setLong(1, 0, -1);
        assertEquals(-1, x.getLong(1, 0));
        assertThrows(ArithmeticException.class, () -> x.getDouble(1, 0));
        gpu.writeNpy(gpu.convert(x, ElementType.INT16), folder.resolve("a.npy"));
        assertArrayEquals(
                new byte[] {-1, 127},
                gpu.readNpy(folder.resolve("a.npy"))
                        .reinterpret(ElementType.INT8)
                        .index(0, 1)
                        .slice(0, 0, 2)
                        .toByteArray());
        assertRefused("index 2 is outside", () -> x.getDouble(2, 0));
        assertThrows(
                IllegalArgumentException.class,
                () -> gpu.ones(ElementType.COMPLEX64).getDouble());
        assertEquals(RuntimeApi.CULVERT_MEMORY_DEVICE, x.memory().code);
    }
}
