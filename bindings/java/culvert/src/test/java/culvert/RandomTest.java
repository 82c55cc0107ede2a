package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import culvert.flat.RandomApi;
import culvert.flat.RuntimeApi;
import culvert.flat.SolverApi;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class RandomTest extends OnDevice {
    private final RandomNumbers random = gpu.random();
    private final DeviceRandom generator = random.create(1234);

    @Test
    void aGeneratorIsASeedAndAnOffset() {
        assertArrayEquals(
                new float[] {0.12720795f, 0.85346895f, 0.26564887f},
                random.uniform(generator, ElementType.FLOAT32, 3).toFloatArray());
        assertEquals(3, random.offset(generator));
        random.seek(1, generator);
        assertEquals(
                0.853468955,
                Integer.toUnsignedLong(
                                random.bits(generator, ElementType.UINT32).toIntArray()[0])
                        * 0x1p-32,
                1e-7);
        random.seek(Long.MIN_VALUE, generator);
        assertEquals(Long.MIN_VALUE, random.offset(generator));
        DeviceRandom other = random.create(-1);
        assertEquals(
                List.of(GeneratorKind.PHILOX, -1L, 1, device),
                List.of(other.kind(), other.seed(), other.dimensions(), other.device()));
        assertEquals(2, gpu.count(ResourceKind.RANDOM));
        other.close();
    }

    @Test
    void distributionsKeepTheirArgumentsInOrder() {
        assertHolds(random.normal(generator, 5, 0, ElementType.FLOAT64, 2), 5, 5);
        assertHolds(random.logNormal(generator, 1, 0, ElementType.FLOAT64), Math.E);
        assertEquals(
                1e6, (double) random.poisson(generator, 1e6, ElementType.INT32).getLong(), 1e4);
        int[] dice = random.integers(generator, -1, 1, ElementType.INT32, 100).toIntArray();
        assertArrayEquals(
                new int[] {-1, 0, 1}, Arrays.stream(dice).distinct().sorted().toArray());
        assertEquals(-1, random.integers(generator, -1, -1, ElementType.UINT64).getLong());
    }

    @Test
    void aRefusedFillLeavesNoArray() {
        assertRefused("deviation", () -> random.normal(generator, 0, -1, ElementType.FLOAT32, 4));
        assertEquals(0, gpu.count(ResourceKind.ARRAY));
    }

    @Test
    void otherGeneratorsNeedCuda() {
        RandomOptions pairs = new RandomOptions().dimensions(2);
        if (device.backend().equals("cuda")) {
            assertEquals(2, random.create(0, GeneratorKind.SOBOL, pairs).dimensions());
            DeviceRandom xorwow = random.create(1234, GeneratorKind.XORWOW);
            assertEquals(
                    0.14546764f, random.uniform(xorwow, ElementType.FLOAT32, 1).getDouble(0));
        } else {
            assertFails(CulvertException.class, "cuda", () -> random.create(0, GeneratorKind.SOBOL, pairs));
        }
    }

    @Test
    void theLibraryHasItsOwnSwitch() {
        assertEquals(
                CulvertLibrary.RANDOM,
                assertThrows(CulvertException.class, () -> RandomApi.close(0)).library());
        RandomApi.setExceptionsEnabled(false);
        try {
            assertEquals(RuntimeApi.CULVERT_INVALID_HANDLE, RandomApi.close(0));
            assertTrue(SolverApi.getExceptionsEnabled());
            assertRefused("int32", () -> random.uniform(generator, ElementType.INT32, 1));
        } finally {
            RandomApi.setExceptionsEnabled(true);
        }
    }
}
