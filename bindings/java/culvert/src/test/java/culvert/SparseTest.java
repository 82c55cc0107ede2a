package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SparseTest extends OnDevice {
    private final Sparse sparse = gpu.sparse();
    private final SparseMatrix a = sparse.fromDense(matrix(1, 2, 0, 4));
    private final SparseMatrix b = sparse.fromDense(matrix(0, 0, 5, 0));

    @Test
    void productsTakeFormsAndMatrices() {
        DeviceArray x = vector(1, 10);
        DeviceArray y = sparse.multiply(a, SparseForm.TRANSPOSED, x);
        assertHolds(y, 1, 42);
        sparse.multiply(2, a, SparseForm.ADJOINT, x, 3, y);
        sparse.multiply(vector(-1), a, x, vector(2), y);
        assertHolds(y, -11, 380);
        assertHolds(sparse.multiply(a, matrix(5, 6, 7, 8)), 19, 22, 28, 32);
        assertHolds(
                sparse.multiply(sparse.fromDense(complex(0, 1).reshape(1, 1)), SparseForm.CONJUGATED, complex(1, 0)),
                0,
                -1);
    }

    @Test
    void matricesAreMadeFromMatrices() {
        assertHolds(sparse.toDense(sparse.multiply(a, b)), 10, 0, 20, 0);
        assertHolds(sparse.toDense(sparse.add(a, b)), 1, 2, 5, 4);
        assertHolds(sparse.toDense(sparse.add(2, a, 3, b)), 2, 4, 15, 8);
        assertHolds(sparse.toDense(sparse.add(vector(2), a, vector(3), b)), 2, 4, 15, 8);
        SparseMatrix z = sparse.fromDense(complex(1, 2, 3, 4).reshape(1, 2));
        assertHolds(sparse.toDense(sparse.transpose(z)).index(0, 1), 3, 4);
        assertHolds(sparse.toDense(sparse.adjoint(z)).index(0, 1), 3, -4);
    }

    @Test
    void diagonalsAndTriangles() {
        DeviceArray x = sparse.diagonal(b);
        assertHolds(x, 0, 0);
        sparse.diagonal(a, x);
        assertHolds(x, 1, 4);
        assertHolds(sparse.solveTriangular(Triangle.UPPER, a, x), -1, 1);
        assertHolds(sparse.solveTriangular(Triangle.UPPER, a, SparseForm.TRANSPOSED, x), 1, 0.5);
        sparse.solveTriangular(Triangle.UNIT_LOWER, b, vector(1, 0), x);
        assertHolds(x, 1, -5);
        assertThrows(SingularException.class, () -> sparse.solveTriangular(Triangle.LOWER, b, x));
    }

    @Test
    void partsComeOutInOrder() {
        CsrArrays csr = sparse.toCsr(a);
        CooArrays coo = sparse.toCoo(a);
        assertHolds(csr.offsets(), 0, 2, 3);
        assertHolds(csr.columnIndices(), 0, 1, 1);
        assertHolds(coo.rowIndices(), 0, 0, 1);
        assertHolds(coo.values(), 1, 2, 4);
        sparse.toCsr(sparse.transpose(a), csr.offsets(), csr.columnIndices(), csr.values());
        sparse.toCoo(sparse.transpose(a), coo.rowIndices(), coo.columnIndices(), coo.values());
        assertHolds(csr.offsets(), 0, 1, 3);
        assertHolds(coo.rowIndices(), 0, 1, 1);
        csr.close();
        coo.close();
        assertFalse(csr.values().isOpen() || coo.columnIndices().isOpen());
    }

    @Test
    void longArraysMakeTheSameMatrixAndErrorsAndLeaveNothingOpen() {
        int n = 50_000;
        int[] indices = IntStream.range(0, 2 * n).map(e -> n - 1 - e % n).toArray();
        double[] values = IntStream.range(0, 2 * n).asDoubleStream().toArray();
        try (SparseMatrix m = sparse.fromCoo(n, n, indices, indices, values);
                DeviceArray diagonal = sparse.diagonal(m)) {
            assertEquals(2L * n, m.givenEntries());
            assertArrayEquals(
                    IntStream.range(0, n).mapToDouble(i -> 3 * n - 2 - 2 * i).toArray(), diagonal.toDoubleArray());
        }
        assertRefused("entry 0 has the", () -> sparse.fromCoo(n - 1, n, indices, indices, values));
        assertRefused("lengths must match", () -> sparse.fromCsr(n, n, new int[n + 1], new int[3], values));
        assertFalse(gpu.describeLive().toString().contains("array " + 2 * n));
    }

    @Test
    void newValuesFollowTheOrderOfConstructionAndReuseTheAnalysis() {
        SparseMatrix m = sparse.fromCoo(2, 2, new int[] {1, 0, 1}, new int[] {1, 0, 1}, new double[] {1, 1, 1});
        Factorization factors = gpu.solver().cholesky(m);
        assertEquals(3, m.givenEntries());
        sparse.setValues(new double[] {1, 10, 100}, m);
        assertHolds(sparse.diagonal(m), 10, 101);
        sparse.setValues(vector(1, 2, 3), m);
        gpu.solver().refactor(m, factors);
        assertHolds(gpu.solver().solve(factors, vector(8, 8)), 4, 2);
        assertEquals(1, factors.analyses());
        assertRefused("float32", () -> sparse.setValues(new float[3], m));
    }
}
