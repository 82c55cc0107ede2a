package culvert;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class AlgebraTest extends OnDevice {
    @Test
    void blasTakesRealComplexAndDeviceScalars() {
        DeviceArray x = gpu.upload(new float[] {1, 2, 3});
        gpu.blas().scal(2, x);
        assertEquals(56, gpu.blas().dot(x, x));
        DeviceArray sum = gpu.allocate(ElementType.FLOAT32);
        gpu.blas().norm(x, NormKind.ONE, sum);
        gpu.blas().axpy(sum, gpu.ones(ElementType.FLOAT32, 3), x);
        assertArrayEquals(new float[] {14, 16, 18}, x.toFloatArray());

        DeviceArray z = gpu.upload(HostData.of(new double[] {3, 4}), ElementType.COMPLEX128);
        gpu.blas().scal(new ComplexNumber(0, 1), z);
        assertEquals(new ComplexNumber(7, -24), gpu.blas().dotComplex(z, z));
        assertEquals(25, gpu.blas().dotComplex(z.conjugate(), z).real());
        assertThrows(IllegalArgumentException.class, () -> gpu.blas().dot(z, z));
    }

    @Test
    void productsKeepTheirArgumentsInOrder() {
        SparseMatrix a = gpu.sparse().fromCsr(2, 3, new int[] {0, 2, 3}, new int[] {2, 0, 1}, new double[] {2, 1, 3});
        DeviceArray dense = gpu.sparse().toDense(a);
        DeviceArray x = gpu.upload(new double[] {1, 10, 100});
        DeviceArray y = gpu.sparse().multiply(a, x);
        assertArrayEquals(new double[] {201, 30}, gpu.blas().gemv(dense, x).toDoubleArray());
        gpu.blas().gemv(2, dense, x, 3, y);
        gpu.sparse().multiply(-1, a, x, 2, y);
        assertArrayEquals(new double[] {9 * 201, 9 * 30}, y.toDoubleArray());
        assertEquals(3, gpu.sparse().norm(a, NormKind.INFINITY));
    }

    @Test
    void aFactorizationReportsWhatItDid() {
        HostData indices = HostData.of(new long[] {0, 1});
        SparseMatrix a = gpu.sparse()
                .fromCoo(2, 2, indices, indices, HostData.of(new float[] {0, 2, 4, 0}), ElementType.COMPLEX64);
        Factorization f = gpu.solver()
                .factor(
                        a,
                        SolverMethod.AUTO,
                        new SolverOptions().ordering(SparseOrdering.RCM).refinementSteps(0));
        assertEquals(SolverMethod.LDL, f.method());
        assertEquals(SparseOrdering.RCM, f.ordering());
        assertEquals(device, f.ranOn());
        assertEquals(0.5, f.reciprocalCondition(), 1e-6);
        DeviceArray b = gpu.ones(ElementType.COMPLEX64, 2);
        gpu.solver().solve(f, b, b);
        assertArrayEquals(new float[] {0, -0.5f, 0.25f, 0}, b.toFloatArray(), 1e-7f);
        DeviceArray tall = gpu.upload(new double[] {1, 1}, 2, 1);
        assertArrayEquals(
                new double[] {2},
                gpu.solver().solve(tall, gpu.upload(new double[] {1, 3})).toDoubleArray(),
                1e-14);
        assertEquals(1, gpu.count(ResourceKind.FACTORIZATION));
    }

    @Test
    void badMatricesGetTheirOwnExceptions() {
        Solver solver = gpu.solver();
        SingularException singular =
                assertFails(SingularException.class, "pivot 1", () -> solver.lu(gpu.ones(ElementType.FLOAT64, 2, 2)));
        assertEquals(1, singular.position());
        assertEquals(CulvertLibrary.SOLVER, singular.library());
        assertEquals("culvert_solver_factor_dense", singular.function());
        assertFails(
                NotPositiveDefiniteException.class,
                "not symmetric",
                () -> solver.cholesky(gpu.upload(new double[] {4, 1, 0, 4}, 2, 2)));
        assertRefused("NaN", () -> solver.qr(gpu.upload(new double[] {Double.NaN}, 1, 1)));
        assertRefused(
                "b has 2 rows", () -> solver.solve(gpu.upload(new double[] {1}, 1, 1), gpu.upload(new double[2])));
        assertRefused("b is float32", () -> solver.solve(gpu.upload(new double[] {1}, 1, 1), gpu.upload(new float[1])));
        assertRefused(
                "column index 5", () -> gpu.sparse().fromCsr(1, 1, new int[] {0, 1}, new int[] {5}, new float[1]));
        HostData index = HostData.of(new int[1]);
        assertThrows(
                IllegalArgumentException.class,
                () -> gpu.sparse().fromCoo(1, 1, index, index, HostData.of(new double[1]), ElementType.COMPLEX64));
        gpu.setMemoryBudget(100);
        DeviceOutOfMemoryException large = assertFails(
                DeviceOutOfMemoryException.class, "budget", () -> solver.lu(gpu.ones(ElementType.FLOAT64, 9, 9)));
        assertEquals(ErrorStatus.OVER_BUDGET, large.status());
    }
}
