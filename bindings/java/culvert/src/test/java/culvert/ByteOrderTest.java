package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** A new ByteBuffer is big-endian, which no device is. */
class ByteOrderTest extends OnDevice {
    @Test
    void transfersRefuseTheOtherOrderUnlessElementsAreBytes() {
        for (ElementType type : Arrays.stream(ElementType.values())
                .filter(each -> each.bytes() > 0)
                .toList()) {
            int bytes = 2 * type.bytes();
            DeviceArray x = gpu.zeros(type, 2);
            for (ByteBuffer buffer : List.of(ByteBuffer.allocate(bytes), ByteBuffer.allocateDirect(bytes))) {
                HostData swapped = HostData.of(buffer);
                if (type.bytes() == 1) {
                    gpu.upload(swapped, x);
                    gpu.download(x, swapped);
                    continue;
                }
                assertNamesTheCures(() -> gpu.upload(swapped, type));
                assertNamesTheCures(() -> gpu.upload(swapped, x));
                assertNamesTheCures(() -> gpu.upload(HostData.of(buffer.asReadOnlyBuffer()), x));
                assertNamesTheCures(() -> gpu.download(x, swapped));
                assertNamesTheCures(() -> gpu.downloadAsync(x, swapped));
                gpu.download(x, HostData.of(buffer.order(ByteOrder.nativeOrder())));
            }
        }
    }

    @Test
    void bothCuresGiveTheValue() {
        ByteBuffer swapped = ByteBuffer.allocate(4).putFloat(1).flip();
        assertHolds(gpu.upload(HostData.of(swapped.asFloatBuffer())), 1);
        assertArrayEquals(
                new byte[] {0x3f, -0x80, 0, 0}, gpu.upload(HostData.of(swapped)).toByteArray());
        ByteBuffer own = ByteBuffer.allocate(4)
                .order(ByteOrder.nativeOrder())
                .putFloat(1)
                .flip();
        assertHolds(gpu.upload(HostData.of(own), ElementType.FLOAT32), 1);
    }

    @Test
    void sparseValuesAndKernelArgumentsRefuseItToo() {
        ByteBuffer swapped = ByteBuffer.allocate(4).putFloat(2).flip();
        HostData zero = HostData.of(new int[1]);
        assertNamesTheCures(() -> gpu.sparse().fromCoo(1, 1, zero, zero, HostData.of(swapped), ElementType.FLOAT32));
        SparseMatrix matrix = gpu.sparse().fromCoo(1, 1, new int[1], new int[1], new float[] {1});
        assertNamesTheCures(() -> gpu.sparse().setValues(HostData.of(swapped), matrix));
        onEachKernelDevice(on -> {
            KernelProgram program = on.build(KernelSource.opencl(
                    "typedef struct { float v; } S; kernel void get(global float* x, S s) { *x = s.v; }"));
            DeviceArray x = on.zeros(ElementType.FLOAT32, 1);
            assertNamesTheCures(() -> on.launch(program.kernel("get").over(1), x, swapped));
            assertNamesTheCures(() -> on.setConstant("v", HostData.of(swapped), program));
            on.launch(program.kernel("get").over(1), x, swapped.asFloatBuffer());
            assertEquals(2, x.getDouble(0));
        });
    }

    private static void assertNamesTheCures(Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains("order(ByteOrder.nativeOrder())") && message.contains("asFloatBuffer()"), message);
    }
}
