package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class DenseTest extends OnDevice {
    private final Solver solver = gpu.solver();
    private final Blas blas = gpu.blas();
    private final DeviceArray a = matrix(1, 2, 4, 4);
    private final DeviceArray wide = matrix(0, 2, 0, 3, 0, 0);

    @Test
    void luAndCholeskyGiveTheirFactors() {
        LuFactors made = solver.luFactors(a);
        LuFactors given = new LuFactors(gpu.allocate(ElementType.INT64, 2), blank(2, 2), blank(2, 2));
        solver.luFactors(a, given.p(), given.l(), given.u());
        for (LuFactors lu : List.of(made, given)) {
            assertHolds(lu.p(), 1, 0);
            assertHolds(lu.l(), 1, 0, 0.25, 1);
            assertHolds(lu.u(), 4, 4, 0, 1);
        }
        assertHolds(solver.choleskyFactor(matrix(4, 2, 2, 10)), 2, 0, 1, 3);
        solver.choleskyFactor(matrix(4, 2, 99, 10), a, new DenseOptions().triangle(Triangle.UPPER));
        assertHolds(a, 2, 0, 1, 3);
    }

    @Test
    void qrAndSvdAreThinUnlessAskedToBeFull() {
        DenseOptions full = new DenseOptions().full(true);
        QrFactors qr = solver.qrFactors(wide.transpose());
        assertHolds(blas.gemm(qr.q(), qr.r()).transpose(), 0, 2, 0, 3, 0, 0);
        solver.qrFactors(matrix(1, 2, 3, 4, 5, 6).transpose(), qr.q(), qr.r());
        assertHolds(blas.gemm(qr.q(), qr.r()), 1, 4, 2, 5, 3, 6);
        assertArrayEquals(
                new long[] {3, 3}, solver.qrFactors(wide.transpose(), full).q().shape());

        Svd svd = solver.svd(wide);
        assertHolds(svd.s(), 3, 2);
        assertHolds(blas.gemm(svd.u(), svd.vh()), 0, 1, 0, 1, 0, 0);
        solver.svd(matrix(5, 0, 0, 0, 0, 4), svd.u(), svd.s(), svd.vh());
        assertHolds(svd.s(), 5, 4);
        assertHolds(blas.gemm(svd.u(), svd.vh()), 1, 0, 0, 0, 0, 1);
        assertArrayEquals(new long[] {3, 3}, solver.svd(wide, full).vh().shape());
        assertHolds(solver.svdValues(wide), 3, 2);
        solver.svdValues(wide, svd.s());
        assertHolds(svd.s(), 3, 2);
    }

    @Test
    void eigenvaluesRise() {
        DeviceArray symmetric = matrix(2, 1, 1, 2);
        Eigensystem eigen = solver.eigh(symmetric);
        assertHolds(eigen.values(), 1, 3);
        assertEquals(-0.5, eigen.vectors().getDouble(0, 0) * eigen.vectors().getDouble(1, 0), 1e-12);
        DenseOptions upper = new DenseOptions().triangle(Triangle.UPPER);
        solver.eigh(a, eigen.values(), eigen.vectors(), upper);
        assertHolds(eigen.values(), 0, 5);
        assertHolds(solver.eighValues(a, upper), 0, 5);
        solver.eighValues(symmetric, eigen.values());
        assertHolds(eigen.values(), 1, 3);
    }

    @Test
    void inversesAndDeterminants() {
        DeviceArray inverse = solver.inverse(a);
        assertHolds(inverse, -1, 0.5, 1, -0.25);
        solver.inverse(inverse, inverse);
        assertHolds(inverse, 1, 2, 4, 4);
        assertEquals(-4, solver.determinant(a), 1e-12);
        LogDeterminant logarithmic = solver.logDeterminant(a);
        assertEquals(-1, logarithmic.sign().real());
        assertEquals(Math.log(4), logarithmic.logarithm(), 1e-12);
        DeviceArray z = complex(0, 2).reshape(1, 1);
        assertEquals(2, solver.determinantComplex(z).imaginary(), 1e-12);
        assertThrows(IllegalArgumentException.class, () -> solver.determinant(z));
    }

    @Test
    void leastSquaresBatchesAndRefactoring() {
        LeastSquares fit = solver.leastSquares(matrix(1, 1, 1, 1), vector(1, 3));
        assertEquals(1, fit.rank());
        assertHolds(fit.x(), 1, 1);
        assertEquals(2, solver.leastSquares(wide, vector(2, 6), blank(3)));
        assertEquals(
                1,
                solver.leastSquares(matrix(4, 0, 0, 1), vector(8, 1), fit.x(), new DenseOptions().rankTolerance(0.5)));
        assertHolds(fit.x(), 2, 0);

        DeviceArray batch = vector(2, 4).reshape(2, 1, 1);
        DeviceArray x = solver.solveBatch(batch, matrix(8, 8));
        assertHolds(x, 4, 2);
        solver.solveBatch(batch, matrix(2, 2), x);
        assertHolds(x, 1, 0.5);

        Factorization factors = solver.lu(a);
        solver.refactor(matrix(2, 0, 0, 4), factors);
        assertHolds(solver.solve(factors, vector(8, 8)), 4, 2);
    }

    @Test
    void resultsCloseAllTheirArraysAndAFailureMakesNone() {
        DeviceArray bad = matrix(1, 0, 0, Double.NaN);
        DeviceArray identity = matrix(1, 0, 0, 1);
        long before = gpu.count(ResourceKind.ARRAY);
        try (LuFactors lu = solver.luFactors(a);
                QrFactors qr = solver.qrFactors(a);
                Svd svd = solver.svd(a);
                Eigensystem eigen = solver.eigh(identity);
                LeastSquares fit = solver.leastSquares(a, identity)) {
            assertEquals(before + 11, gpu.count(ResourceKind.ARRAY));
        }
        assertThrows(CulvertException.class, () -> solver.svd(bad));
        assertEquals(before, gpu.count(ResourceKind.ARRAY));
        assertTrue(bad.isOpen() && identity.isOpen());
    }

    private DeviceArray blank(long... shape) {
        return gpu.allocate(ElementType.FLOAT64, shape);
    }
}
