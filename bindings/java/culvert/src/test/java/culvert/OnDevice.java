package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.function.Executable;

/** A context on the device that CULVERT_REQUIRE names, or else on the default one. */
abstract class OnDevice {
    final Device device = pick();
    final DeviceContext gpu = DeviceContext.open(device);

    static <T extends CulvertException> T assertFails(Class<T> type, String words, Executable call) {
        T failure = assertThrows(type, call);
        assertTrue(failure.getMessage().contains(words), failure.getMessage());
        return failure;
    }

    static void assertRefused(String words, Executable call) {
        assertEquals(
                ErrorStatus.INVALID_ARGUMENT,
                assertFails(CulvertException.class, words, call).status());
    }

    /** The elements in row-major order, a complex one as its two parts. */
    static void assertHolds(DeviceArray array, double... expected) {
        DeviceArray doubles = array.type().isComplex() ? array : array.context().convert(array, ElementType.FLOAT64);
        assertArrayEquals(expected, doubles.toDoubleArray(), 1e-9);
    }

    DeviceArray vector(double... values) {
        return gpu.upload(values);
    }

    /** It has two rows. */
    DeviceArray matrix(double... values) {
        return gpu.upload(values, 2, values.length / 2);
    }

    DeviceArray complex(double... parts) {
        return gpu.upload(HostData.of(parts), ElementType.COMPLEX128);
    }

    /** Whatever a test did, the context still works. */
    @AfterEach
    void closeContext() {
        try (gpu) {
            assertEquals(2, gpu.blas().nrm2(gpu.ones(ElementType.FLOAT32, 4)), 1e-6);
        }
    }

    private static Device pick() {
        String required = System.getenv().getOrDefault("CULVERT_REQUIRE", "");
        return required.isEmpty() ? Device.current() : Device.find(required);
    }
}
