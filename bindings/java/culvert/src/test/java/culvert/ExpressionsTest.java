package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ExpressionsTest extends OnDevice {
    private final DeviceArray x = matrix(1, 5, 3, 4, 2, 6);

    @Test
    void methodsBuildOneExpression() {
        assertHolds(x.subtract(x.mean(0)).divide(x.std(0)).eval(), -1, 1, -1, 1, -1, 1);
        assertHolds(x.greater(3).where(x, -0.5).clip(-1, 5).eval(), -0.5, 5, -0.5, 4, -0.5, 5);
        assertHolds(ArrayExpression.of(ElementFunction.SUBTRACT, 10, x).eval(), 9, 5, 7, 6, 8, 4);
        assertEquals(ElementType.INT8, x.cast(ElementType.INT8).add(1).type());
        assertHolds(vector(1, 2).broadcastTo(2, 2).eval(), 1, 2, 1, 2);
        assertHolds(vector(1, 2, 6).slidingWindows(2, 0).mean(-1), 1.5, 4);
        assertThrows(IllegalArgumentException.class, () -> ArrayExpression.of(ElementFunction.ADD, 1, 2));
    }

    @Test
    void operationsTakeExpressionsAndHaveDefaults() {
        assertHolds(x.select(x.greater(3)).sort(), 4, 5, 6);
        assertHolds(x.negative().argsort(), 1, 2, 0, 2, 0, 1);
        assertArrayEquals(new long[] {2, 1}, x.sum(-1, true).shape());
        assertHolds(x.var(new long[] {1}, new MathOptions().correction(1)), 4, 4);
        assertHolds(x.median(1), 3, 4);
        assertHolds(x.matmul(vector(1, 0, 1).multiply(2)), 8, 20);
        assertHolds(gpu.upload(new int[] {2, 0, 2}).bincount(), 1, 0, 2);
        assertHolds(gpu.math().concat(List.of(vector(1), vector(2).add(1)), 0), 1, 3);
    }

    @Test
    void listsOfArraysAreMadeAndTaken() {
        List<ArrayExpression> grid = gpu.math().meshgrid(vector(1, 2), vector(10, 20, 30));
        assertHolds(grid.get(0).add(grid.get(1)).eval(), 11, 12, 21, 22, 31, 32);
        assertHolds(ArrayMath.broadcastArrays(x, vector(7)).get(1).eval(), 7, 7, 7, 7, 7, 7);
        assertArrayEquals(new long[] {4, 2, 3}, ArrayMath.broadcastShapes(x.shape(), new long[] {4, 1, 1}));
        List<DeviceArray> both = gpu.math().evalAll(x.add(1), x.greater(4));
        assertHolds(both.get(0), 2, 6, 4, 5, 3, 7);
        assertHolds(both.get(1), 0, 1, 0, 0, 0, 1);
        List<DeviceArray> rows = x.unstack(0);
        gpu.math().assignAll(List.of(rows.get(1), rows.get(0).negative()), rows);
        assertHolds(x.matrixTranspose(), 4, -1, 2, -5, 6, -3);
        assertHolds(gpu.math().einsum("ij,j", x, vector(1, 0, 1)), 10, -4);
        assertHolds(x.diagonal(1).fullLike(2.5).add(x.diagonal().onesLike()).eval(), 3.5, 3.5);
    }

    @Test
    void transformsAndStacksHaveNumpysDefaults() {
        assertHolds(vector(1, 2, 3).rfft().irfft(3), 1, 2, 3);
        assertHolds(x.fftn().ifftn().real().eval(), 1, 5, 3, 4, 2, 6);
        assertHolds(vector(1, 2).convolve(vector(1, 1)), 1, 3, 2);
        assertEquals(Math.sqrt(91), x.matrixNorm().item(), 1e-12);
        assertHolds(gpu.solver().solve(x.reshape(6, 1, 1), vector(60)), 60, 12, 20, 15, 30, 10);
        assertHolds(gpu.map("d = x - 1; d * d * on", Map.of("x", x.index(0, 0).negative(), "on", true)), 4, 36, 16);
    }

    @Test
    void aTypeKnowsItsLimits() {
        assertEquals("18446744073709551615", ElementType.UINT64.max().toString());
        assertEquals(-128, ElementType.INT8.min().intValue());
        assertEquals(Float.MAX_VALUE, ElementType.COMPLEX64.max().doubleValue());
        assertEquals(0x1p-7, ElementType.BFLOAT16.epsilon());
        assertEquals(Double.MIN_NORMAL, ElementType.FLOAT64.smallestNormal());
        assertEquals(ElementType.INT16, ElementType.INT8.resultType(ElementType.UINT8));
        assertTrue(ElementType.UINT8.is(ElementKind.INTEGRAL) && ElementType.UINT8.canCast(ElementType.BFLOAT16));
        assertFalse(ElementType.FLOAT16.canCast(ElementType.BFLOAT16));
    }

    @Test
    void printingAnExpressionComputesOnlyWhatItShows() {
        assertTrue(vector(2).broadcastTo(1 << 20, 1 << 20).add(1).toString().contains("[3 3 3 ... 3 3 3]"));
    }

    @Test
    void anItemNeverComesBackChanged() {
        assertEquals(21, x.sum().item());
        assertTrue(x.greater(0).all().itemBoolean());
        ArrayExpression wide = gpu.upload(new long[] {1L << 53}).add(1);
        assertEquals((1L << 53) + 1, wide.itemLong());
        assertThrows(ArithmeticException.class, wide::item);
        assertThrows(IllegalArgumentException.class, () -> x.sum().itemLong());
        assertEquals(new ComplexNumber(1, -2), complex(1, 2).conj().itemComplex());
        assertRefused("one element", x::item);
    }

    @Test
    void slicesAreViewsThatCanBeAssigned() {
        assertHolds(x.get(Slice.at(-1), Slice.all().step(-2)), 6, 4);
        x.get(Slice.all(), Slice.from(1))
                .assign(x.get(Slice.all(), Slice.to(-1)).multiply(10));
        x.assignWhere(x.greater(30), 0);
        assertArrayEquals(new double[][] {{1, 10, 0}, {4, 0, 20}}, x.toArray(double[][].class));
        assertArrayEquals(
                new long[] {3, 2},
                x.flip().expandDims(0).moveaxis(-1, 0).squeeze().shape());
        assertRefused("2×3", () -> x.get(Slice.of(0, 3)));
        assertThrows(IllegalArgumentException.class, () -> x.toArray(double[].class));
        assertEquals("1::-2", Slice.from(1).step(-2).toString());
    }

    @Test
    void aLoopWithAScopeHoldsNothing() {
        long before = gpu.count(ResourceKind.ANY);
        for (int i = 0; i < 100; i++) {
            try (DeviceContext scope = gpu.scope()) {
                DeviceArray row = x.get(Slice.at(0));
                row.assign(row.add(x.min().sign()));
                assertSame(scope, x.sort().context());
            }
        }
        assertEquals(before, gpu.count(ResourceKind.ANY));
        assertHolds(x, 101, 105, 103, 4, 2, 6);
    }

    @Test
    void theInnermostScopeOfTheThreadOwnsAResult() {
        DeviceArray passing;
        DeviceArray keptView;
        DeviceArray keptSum;
        try (DeviceContext outer = gpu.scope()) {
            try (DeviceContext inner = gpu.scope()) {
                passing = x.index(0, 0);
                keptView = inner.keep(x.index(0, 1));
                keptSum = inner.keep(x.sum());
                assertSame(gpu, gpu.copy(x).context());
                assertSame(
                        gpu,
                        CompletableFuture.supplyAsync(() -> x.sum().context()).join());
            }
            assertSame(outer, x.sum().context());
        }
        assertFalse(passing.isOpen());
        assertHolds(keptView, 4, 2, 6);
        assertHolds(keptSum, 21);
        assertSame(gpu, x.sum().context());
    }

    @Test
    void aViewThatIsKeptTwiceTakesItsArrayAlong() {
        DeviceArray view;
        try (DeviceContext outer = gpu.scope()) {
            DeviceArray sums = x.sum(1);
            try (DeviceContext inner = gpu.scope()) {
                view = outer.keep(inner.keep(sums.flip()));
            }
        }
        assertHolds(view, 12, 9);
    }

    @Test
    void scopesMayCloseInAnyOrder() {
        DeviceContext last = gpu.scope();
        for (int i = 0; i < 100; i++) {
            DeviceContext next = gpu.scope();
            last.close();
            last = next;
            assertSame(next, x.abs().context());
        }
        last.close();
        assertSame(gpu, x.abs().context());
    }

    @Test
    void printingShowsValuesAndNeverThrows() {
        assertEquals("DeviceArray [2, 3] FLOAT64 on " + device + "\n[[1 5 3]\n [4 2 6]]", x.toString());
        ArrayExpression large = x.greater(4);
        assertTrue(large.toString().endsWith("[false false  true]]"), large::toString);
        DeviceGraph graph = gpu.record(() -> {
            assertTrue(x.toString().contains("no values"), x::toString);
            x.assign(7);
        });
        gpu.replay(graph);
        assertEquals(42, x.sum().item());
        assertTrue(large.toString().contains("written since"), large::toString);
        x.close();
        assertEquals("closed DeviceArray", x.toString());
    }
}
