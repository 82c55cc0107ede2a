package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BlasTest extends OnDevice {
    private final Blas blas = gpu.blas();
    private final DeviceArray a = matrix(1, 2, 3, 4);
    private final DeviceArray b = matrix(5, 6, 7, 8);
    private final DeviceArray x = vector(1, 10);
    private final DeviceArray two = vector(2);
    private final DeviceArray three = vector(3);

    @Test
    void vectorsAreSwappedAndRotated() {
        DeviceArray y = vector(2, 20);
        blas.swap(x, y);
        assertHolds(x, 2, 20);
        blas.rot(2, 3, x, y);
        assertHolds(x, 7, 70);
        blas.rot(two, three, x, y);
        assertHolds(y, -29, -290);
        DeviceArray z = complex(1, 0);
        blas.rot(2, new ComplexNumber(0, 3), z, complex(5, 0));
        assertHolds(z, 2, 15);
    }

    @Test
    void eachReductionHasThreeForms() {
        DeviceArray v = vector(2, -1, 4, -8, 3);
        assertEquals(18, blas.asum(v));
        assertEquals(18, blas.asumAsync(v).join());
        blas.asum(v, two);
        assertHolds(two, 18);
        assertEquals(List.of(3L, 1L, -1L), List.of(blas.iamax(v), blas.iamin(v), blas.iamax(vector())));
        assertEquals(
                List.of(3L, 1L),
                List.of(blas.iamaxAsync(v).join(), blas.iaminAsync(v).join()));
        DeviceArray indices = gpu.allocate(ElementType.INT64, 2);
        blas.iamax(v, indices.index(0, 0));
        blas.iamin(v, indices.index(0, 1));
        assertHolds(indices, 3, 1);
    }

    @Test
    void level2KeepsItsArgumentsInOrder() {
        assertUpdate(y -> blas.gemv(two, a, x, new ComplexNumber(3, 0), y), 45, 89);
        assertUpdate(y -> blas.symv(Triangle.LOWER, 2, a, x, 3, y), 65, 89);
        assertUpdate(y -> blas.symv(Triangle.UPPER, two, a, x, three, y), 45, 87);
        assertUpdate(y -> blas.hemv(Triangle.UPPER, 2, a, x, 3, y), 45, 87);
        assertUpdate(y -> blas.hemv(Triangle.LOWER, two, a, x, three, y), 65, 89);
        assertUpdate(y -> blas.trmv(Triangle.UNIT_UPPER, a, y), 3, 1);
        assertUpdate(y -> blas.trsv(Triangle.LOWER, a, y), 1, -0.5);
        assertUpdate(y -> blas.trsv(Triangle.UNIT_LOWER, a, y), 1, -2);
        assertUpdate(c -> blas.ger(2, x, vector(1, 2), c), 3, 5, 21, 41);
        assertUpdate(c -> blas.ger(two, x, vector(1, 2), c), 3, 5, 21, 41);
    }

    @Test
    void level3KeepsItsArgumentsInOrder() {
        assertHolds(blas.gemm(a, b), 19, 22, 43, 50);
        assertUpdate(c -> blas.gemm(2, a, b, 3, c), 41, 47, 89, 103);
        assertUpdate(c -> blas.gemm(two, a, b, three, c), 41, 47, 89, 103);
        assertUpdate(c -> blas.symm(ProductSide.LEFT, Triangle.UPPER, 2, a, b, 3, c), 41, 47, 79, 91);
        assertUpdate(c -> blas.symm(ProductSide.RIGHT, Triangle.LOWER, two, a, b, three, c), 49, 81, 65, 109);
        assertUpdate(c -> blas.hemm(ProductSide.RIGHT, Triangle.LOWER, 2, a, b, 3, c), 49, 81, 65, 109);
        assertUpdate(c -> blas.hemm(ProductSide.LEFT, Triangle.UPPER, two, a, b, three, c), 41, 47, 79, 91);
        assertUpdate(c -> blas.syrk(Triangle.LOWER, 2, a, 3, c), 13, 1, 25, 53);
        assertUpdate(c -> blas.syrk(Triangle.UPPER, two, a, three, c), 13, 25, 1, 53);
        assertUpdate(c -> blas.herk(Triangle.UPPER, 2, a, 3, c), 13, 25, 1, 53);
        assertUpdate(c -> blas.herk(Triangle.LOWER, two, a, three, c), 13, 1, 25, 53);
        assertUpdate(c -> blas.trmm(ProductSide.LEFT, Triangle.UPPER, 2, a, c), 6, 6, 8, 8);
        assertUpdate(c -> blas.trmm(ProductSide.RIGHT, Triangle.LOWER, two, a, c), 8, 8, 8, 8);
        assertUpdate(c -> blas.trsm(ProductSide.LEFT, Triangle.UPPER, 2, a, c), 1, 1, 0.5, 0.5);
        assertUpdate(c -> blas.trsm(ProductSide.RIGHT, Triangle.LOWER, two, a, c), 0.5, 0.5, 0.5, 0.5);
        assertHolds(blas.geam(2, a, 3, b), 17, 22, 27, 32);
        assertHolds(blas.geam(two, a, three, b), 17, 22, 27, 32);
        assertUpdate(c -> blas.geam(2, a, 3, b, c), 17, 22, 27, 32);
        assertUpdate(c -> blas.geam(two, a, three, b, c), 17, 22, 27, 32);
    }

    @Test
    void hermitianRoutinesConjugateAndSymmetricOnesDoNot() {
        DeviceArray m = complex(0, 0, 0, 0, 0, 1, 0, 0).reshape(2, 2);
        DeviceArray v = complex(0, 0, 1, 0);
        DeviceArray y = complex(0, 0, 0, 0);
        blas.symv(Triangle.LOWER, 1, m, v, 0, y);
        blas.hemv(Triangle.LOWER, 10, m, v, 1, y);
        assertHolds(y, 0, -9, 0, 0);
        blas.symm(ProductSide.LEFT, Triangle.LOWER, 1, m, v.reshape(2, 1), 0, y.reshape(2, 1));
        blas.hemm(ProductSide.LEFT, Triangle.LOWER, 100, m, v.reshape(2, 1), 1, y.reshape(2, 1));
        assertHolds(y, 0, -99, 0, 0);
        DeviceArray i = complex(0, 1).reshape(1, 1);
        DeviceArray c = complex(0, 0).reshape(1, 1);
        blas.syrk(Triangle.LOWER, 1, i, 0, c);
        blas.herk(Triangle.LOWER, 10, i, 1, c);
        assertHolds(c, 9, 0);
    }

    @Test
    void listsOfAnyLengthAreMultiplied() {
        List<DeviceArray> c =
                Stream.generate(() -> matrix(1, 1, 1, 1)).limit(200).toList();
        blas.gemm(2, Collections.nCopies(200, a), Collections.nCopies(200, b), 3, c);
        assertHolds(c.get(199), 41, 47, 89, 103);
        assertUpdate(one -> blas.gemm(two, List.of(a), List.of(b), three, List.of(one)), 41, 47, 89, 103);
        blas.gemm(1, List.of(), List.of(), 0, List.of());
        assertRefused("200", () -> blas.gemm(1, List.of(a), List.of(b), 0, c));
    }

    @Test
    void halfPrecisionGivesFloat32() {
        for (ElementType type : List.of(ElementType.FLOAT16, ElementType.BFLOAT16)) {
            DeviceArray half = gpu.convert(a, type);
            DeviceArray v = gpu.convert(vector(1, 100), type);
            assertEquals(10_001, blas.dot(v, v));
            assertArrayEquals(new float[] {201, 403}, blas.gemv(half, v).toFloatArray());
            assertArrayEquals(new float[] {7, 10, 15, 22}, blas.gemm(half, half).toFloatArray());
        }
    }

    @Test
    void optionsReachTheirRoutinesAndOutliveACollection() {
        BlasOptions tf32 = new BlasOptions().tf32(true);
        BlasOptions unchecked = new BlasOptions().checkDiagonal(false);
        assertHolds(blas.gemm(a, b, tf32), 19, 22, 43, 50);
        Reaper.collect();
        assertUpdate(c -> blas.gemm(2, a, b, 3, c, tf32), 41, 47, 89, 103);
        assertRefused("option", () -> blas.gemm(a, b, unchecked));

        DeviceArray singular = matrix(1, 0, 0, 0);
        assertEquals(
                1,
                assertThrows(SingularException.class, () -> blas.trsv(Triangle.LOWER, singular, x))
                        .position());
        blas.trsv(Triangle.LOWER, singular, x, unchecked);
        blas.trsm(ProductSide.LEFT, Triangle.LOWER, 1, singular, b, unchecked);
        assertFalse(Double.isFinite(x.getDouble(1)) || Double.isFinite(b.getDouble(1, 1)));
    }

    /** The output starts as ones: a vector of two, or a 2×2 matrix. */
    private void assertUpdate(Consumer<DeviceArray> update, double... expected) {
        DeviceArray output = expected.length == 2 ? vector(1, 1) : matrix(1, 1, 1, 1);
        update.accept(output);
        assertHolds(output, expected);
    }
}
