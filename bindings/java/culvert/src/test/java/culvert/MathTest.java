package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class MathTest extends OnDevice {
    private final ArrayMath math = gpu.math();
    private final DeviceArray x = matrix(1, 5, 3, 4, 2, 6);
    private final Map<String, ?> values = Map.of("x", x);

    @Test
    void arraysAndNumbersAreBoundByName() {
        assertHolds(gpu.map("a * x + y", Map.of("y", vector(10, 20, 30), "a", 2, "x", x)), 12, 30, 36, 18, 24, 42);
        assertEquals(ElementType.INT8, gpu.map("x", values, ElementType.INT8).type());
        gpu.map("x > 3 ? half : 0", Map.of("x", x, "half", 0.5f), x);
        assertHolds(x, 0, 0.5, 0, 0.5, 0, 0.5);
        assertRefused("name z", () -> gpu.map("x + z", values));
        assertRefused("names", () -> gpu.map("x", Map.of("x,y", x)));
    }

    @Test
    void totalsComeToTheHost() {
        assertEquals(21, math.sum("x", values));
        assertEquals(3.5, math.mean("x", values));
        assertEquals(1, math.min("x", values));
        assertEquals(6, math.max("x", values));
        assertEquals(5, math.argmin("-x", values));
        assertEquals(0, math.argmax("-x", values));
        assertEquals(21, math.totalAsync(Reduction.SUM, "x", values).join());

        Map<String, ?> wide = Map.of("n", gpu.upload(new long[] {1L << 60, 1}));
        assertEquals((1L << 60) + 1, math.totalLong(Reduction.SUM, "n", wide));
        assertEquals(1, math.totalLongAsync(Reduction.MIN, "n", wide).join());
        assertEquals(0x1p60, math.max("n", wide));
        assertThrows(IllegalArgumentException.class, () -> math.totalLong(Reduction.MEAN, "x", values));

        Map<String, ?> turned = Map.of("z", complex(1, 2, 3, 4), "i", new ComplexNumber(0, 1));
        assertEquals(new ComplexNumber(-6, 4), math.totalComplex(Reduction.SUM, "i * z", turned));
        assertEquals(
                new ComplexNumber(2, 3),
                math.totalComplexAsync(Reduction.MEAN, "z", turned).join());
        assertInstanceOf(
                IllegalArgumentException.class,
                assertThrows(CompletionException.class, math.totalAsync(Reduction.SUM, "z", turned)::join)
                        .getCause());
    }

    @Test
    void anIntegerNeverComesBackChanged() {
        for (long odd : new long[] {(1L << 53) + 1, Long.MAX_VALUE, -(1L << 60) - 1}) {
            DeviceArray n = gpu.upload(new long[] {odd});
            for (Executable call : List.<Executable>of(
                    () -> math.sum(n),
                    () -> math.min(n),
                    () -> math.max(n),
                    () -> math.totalComplex(Reduction.SUM, "n", Map.of("n", n)))) {
                String message = assertThrows(ArithmeticException.class, call).getMessage();
                assertTrue(message.contains(odd + " exactly; use totalLong"), message);
            }
            assertThrows(ArithmeticException.class, () -> n.getDouble(0));
        }
        DeviceArray unsigned = gpu.upload(HostData.of(new long[] {-2048, -1}), ElementType.UINT64);
        assertEquals(0x1p64 - 2048, math.min(unsigned));
        assertThrows(ArithmeticException.class, () -> math.max(unsigned));
    }

    @Test
    void booleansAreAnElementType() {
        boolean[] flags = {true, false, true};
        DeviceArray mask = gpu.upload(flags);
        assertEquals(ElementType.BOOL, mask.type());
        assertArrayEquals(flags, mask.toBooleanArrayAsync().join());
        assertEquals(
                ElementType.BOOL,
                gpu.upload(HostData.of(new boolean[][] {flags})).type());
        DeviceArray large = gpu.map("x > 2 && mask", Map.of("x", x, "mask", mask));
        assertArrayEquals(new boolean[] {false, false, true, true, false, true}, large.toBooleanArray());
        assertArrayEquals(new float[] {0, 0, 1, 1, 0, 1}, large.toFloatArray());
        assertEquals(3, math.totalLong(Reduction.SUM, "m", Map.of("m", large)));
        assertArrayEquals(
                new byte[] {1, 0, 1},
                gpu.upload(HostData.of(flags), ElementType.UINT8).toByteArray());
        assertArrayEquals(flags, gpu.upload(new byte[] {-1, 0, 2}).toBooleanArray());
    }

    @Test
    void reductionsGoToArrays() {
        assertHolds(math.reduce(Reduction.SUM, "x", values), 21);
        DeviceArray rows = math.reduce(
                Reduction.MAX, "x", values, new MathOptions().axis(1).type(ElementType.INT32));
        assertEquals(ElementType.INT32, rows.type());
        assertHolds(rows, 5, 6);
        math.reduce(Reduction.ARGMIN, "x", values, rows, new MathOptions().axis(1));
        assertHolds(rows, 0, 1);
        math.reduce(Reduction.SUM, "x", values, rows.index(0, 0));
        assertHolds(rows, 21, 1);
    }

    @Test
    void arangeNumbersANewVectorOrAGivenArray() {
        assertHolds(math.arange(ElementType.FLOAT64, 3), 0, 1, 2);
        math.arange(x.transpose());
        assertHolds(x, 0, 2, 4, 1, 3, 5);
    }

    @Test
    void takeCumsumAndTopKWorkAlongAnAxis() {
        DeviceArray taken = math.take(x, gpu.upload(new int[] {2, 0}), 1);
        assertHolds(taken, 3, 1, 6, 4);
        DeviceArray outside = gpu.upload(new int[] {1, 9});
        assertRefused("9", () -> math.take(x, outside, 1, taken));
        assertRefused("the index 9", () -> {
            math.take(x, outside, 1, taken, new MathOptions().checkIndices(false));
            gpu.synchronize();
        });

        DeviceArray sums = math.cumsum(x, 1);
        assertHolds(sums, 1, 6, 9, 4, 6, 12);
        math.cumsum(x, 0, sums);
        assertHolds(sums, 1, 5, 3, 5, 7, 9);

        try (TopK top = math.topK(x, 2, 1)) {
            assertHolds(top.values(), 5, 3, 6, 4);
            math.topK(x, 2, 1, top.values(), top.indices(), new MathOptions().smallest(true));
            assertHolds(top.indices(), 0, 2, 1, 0);
        }
    }
}
