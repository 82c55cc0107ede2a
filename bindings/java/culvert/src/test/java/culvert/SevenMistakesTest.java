package culvert;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/** Each of these crashes a JVM or gives a wrong number when CUDA is called through a plain binding. */
class SevenMistakesTest extends OnDevice {
    private final DeviceArray four = gpu.ones(ElementType.FLOAT32, 4);

    @Test
    void downloadingIntoAnArrayThatIsTooShort() {
        assertRefused("has 3 values", () -> gpu.download(four, HostData.of(new float[3])));
    }

    @Test
    void usingADestroyedHandle() {
        DeviceStream stream = gpu.createStream();
        stream.close();
        assertFails(
                CulvertException.class, "stream is closed", () -> stream.blas().scal(2, four));
    }

    @Test
    void destroyingAHandleTwice() {
        four.close();
        four.close();
        assertFalse(four.isOpen());
    }

    @Test
    void readingABufferAfterItsMemoryIsFreed() {
        DeviceArray x = gpu.allocate(ElementType.INT8, new ArrayOptions().memory(MemoryKind.MANAGED), 8 << 20);
        ByteBuffer bytes = x.asByteBuffer().put(5, (byte) 7);
        x.close();
        device.trimPool();
        assertEquals(7, bytes.get(5));
    }

    @Test
    void dotPastTheEnd() {
        assertRefused("x has 5 elements but y has 4", () -> gpu.blas().dot(gpu.ones(ElementType.FLOAT32, 5), four));
        assertRefused("does not lie within", () -> four.slice(0, 0, 5));
    }

    @Test
    void floatDotOnDoubles() {
        assertRefused("y is float64", () -> gpu.blas().dot(four, gpu.ones(ElementType.FLOAT64, 4)));
    }

    @Test
    void carryingOnAfterAFailedAllocation() {
        assertFails(
                DeviceOutOfMemoryException.class,
                " free",
                () -> gpu.allocate(ElementType.INT8, device.totalMemory() + 1));
    }
}
