using System.Numerics;

namespace Culvert.Tests;

internal sealed class AlgebraTests : OnDevice
{
    public void BlasTakesRealComplexAndDeviceScalars()
    {
        DeviceArray<float> x = Gpu.Upload<float>([1, 2, 3]);
        Gpu.Blas.Scal(2, x);
        Equal(56, Gpu.Blas.Dot(x, x));
        DeviceArray<float> sum = Gpu.Allocate<float>();
        Gpu.Blas.Norm(x, NormKind.One, sum);
        Gpu.Blas.Axpy(sum, Gpu.Ones<float>(3), x);
        Same([14, 16, 18], x.ToArray());

        DeviceArray<Complex> z = Gpu.Upload([new Complex(3, 4)]);
        Gpu.Blas.Scal(Complex.ImaginaryOne, z);
        Equal(new Complex(7, -24), Gpu.Blas.Dot(z, z));
        Equal(25, Gpu.Blas.Dot(z.Conjugate(), z));
    }

    public void ProductsKeepTheirArgumentsInOrder()
    {
        SparseMatrix a = Gpu.Sparse.FromCsr<double>(2, 3, [0, 2, 3], [2, 0, 1], [2, 1, 3]);
        DeviceArray<double> dense = Gpu.Sparse.ToDense<double>(a);
        DeviceArray<double> x = Gpu.Upload<double>([1, 10, 100]);
        DeviceArray<double> y = Gpu.Sparse.Multiply(a, x);
        Same([201, 30], Gpu.Blas.Gemv(dense, x).ToArray());
        Gpu.Blas.Gemv(2, dense, x, 3, y);
        Gpu.Sparse.Multiply(-1, a, x, 2, y);
        Same([9 * 201, 9 * 30], y.ToArray());
        Equal(3, Gpu.Sparse.Norm(a, NormKind.Infinity));
        Throws<ArgumentException>("Float64", () => Gpu.Sparse.ToDense<float>(a));
    }

    public void AFactorizationReportsWhatItDid()
    {
        SparseMatrix a = Gpu.Sparse.FromCoo<Complex64>(2, 2, [0L, 1L], [0L, 1L], [new(0, 2), 4]);
        Factorization f = Gpu.Solver.Factor(a, options: new() { Ordering = SparseOrdering.Rcm, RefinementSteps = 0 });
        Equal((SolverMethod.Ldl, SparseOrdering.Rcm, Gpu.Device.Id, 0.5), (f.Method, f.Ordering, f.RanOn.Id, f.ReciprocalCondition));
        DeviceArray<Complex64> b = Gpu.Ones<Complex64>(2);
        Gpu.Solver.Solve(f, b, b);
        Same([new(0, -0.5f), 0.25f], b.ToArray());
        True(Math.Abs(Gpu.Solver.Solve(Gpu.Ones<double>(2, 1), Gpu.Upload<double>([1, 3])).ToArray()[0] - 2) < 1e-14);
        Equal(1, Gpu.Count(ResourceKind.Factorization));
        GC.KeepAlive(f);
    }

    public void BadMatricesGetTheirOwnExceptions()
    {
        Solver solver = Gpu.Solver;
        SingularException singular = Throws<SingularException>("pivot 1", () => solver.Lu(Gpu.Ones<double>(2, 2)));
        Equal((1L, CulvertLibrary.Solver, "culvert_solver_factor_dense"), (singular.Position, singular.Library, singular.Function));
        Throws<NotPositiveDefiniteException>("not symmetric", () => solver.Cholesky(Gpu.Upload<double>([4, 1, 0, 4], 2, 2)));
        Refused("NaN", () => solver.Qr(Gpu.Upload([double.NaN], 1, 1)));
        Refused("b has 2 rows", () => solver.Solve(Gpu.Ones<double>(1, 1), Gpu.Ones<double>(2)));
        Refused("b is float32", () => solver.Solve(solver.Lu(Gpu.Ones<double>(1, 1)), Gpu.Ones<float>(1)));
        Refused("column index 5", () => Gpu.Sparse.FromCsr<float>(1, 1, [0, 1], [5], [1]));
        Gpu.MemoryBudget = 100;
        Equal(ErrorStatus.OverBudget, Throws<DeviceOutOfMemoryException>("budget", () => solver.Lu(Gpu.Ones<double>(9, 9))).Status);
    }
}
