using System.Numerics;

namespace Culvert.Tests;

internal sealed class DenseTests : OnDevice
{
    private readonly Solver solver;
    private readonly DeviceArray<double> a, wide;

    public DenseTests() => (solver, a, wide) = (Gpu.Solver, Matrix(1, 2, 4, 4), Matrix(0, 2, 0, 3, 0, 0));

    public void LuAndCholeskyGiveTheirFactors()
    {
        var given = new LuFactors<double>(Gpu.Allocate<long>(2), Gpu.Allocate<double>(2, 2), Gpu.Allocate<double>(2, 2));
        solver.LuFactors(a, given.P, given.L, given.U);
        foreach (LuFactors<double> lu in new[] { solver.LuFactors(a), given })
        {
            Holds(lu.P, 1, 0);
            Holds(lu.L, 1, 0, 0.25, 1);
            Holds(lu.U, 4, 4, 0, 1);
        }
        Holds(solver.CholeskyFactor(Matrix(4, 2, 2, 10)), 2, 0, 1, 3);
        solver.CholeskyFactor(Matrix(4, 2, 99, 10), a, new() { Triangle = Triangle.Upper });
        Holds(a, 2, 0, 1, 3);
    }

    public void QrAndSvdAreThinUnlessAskedToBeFull()
    {
        var full = new DenseOptions { Full = true };
        (DeviceArray<double> q, DeviceArray<double> r) = solver.QrFactors(wide.Transpose());
        Holds(Gpu.Blas.Gemm(q, r).Transpose(), 0, 2, 0, 3, 0, 0);
        solver.QrFactors(Matrix(1, 2, 3, 4, 5, 6).Transpose(), q, r);
        Holds(Gpu.Blas.Gemm(q, r), 1, 4, 2, 5, 3, 6);
        Same([3, 3], solver.QrFactors(wide.Transpose(), full).Q.Shape);

        (DeviceArray<double> u, DeviceArray<double> s, DeviceArray<double> vh) = solver.Svd(wide);
        Holds(s, 3, 2);
        Holds(Gpu.Blas.Gemm(u, vh), 0, 1, 0, 1, 0, 0);
        solver.Svd(Matrix(5, 0, 0, 0, 0, 4), u, s, vh);
        Holds(s, 5, 4);
        Holds(Gpu.Blas.Gemm(u, vh), 1, 0, 0, 0, 0, 1);
        Same([3, 3], solver.Svd(wide, full).Vh.Shape);
        Holds(solver.SvdValues(wide), 3, 2);
        solver.SvdValues(wide, s);
        Holds(s, 3, 2);
    }

    public void EigenvaluesRise()
    {
        DeviceArray<double> symmetric = Matrix(2, 1, 1, 2);
        (DeviceArray<double> values, DeviceArray<double> vectors) = solver.Eigh(symmetric);
        Holds(values, 1, 3);
        Near(-0.5, vectors[0, 0] * vectors[1, 0]);
        var upper = new DenseOptions { Triangle = Triangle.Upper };
        solver.Eigh(a, values, vectors, upper);
        Holds(values, 0, 5);
        Holds(solver.EighValues(a, upper), 0, 5);
        solver.EighValues(symmetric, values);
        Holds(values, 1, 3);
    }

    public void AComplexMatrixHasRealValues()
    {
        DeviceArray<Complex> z = Gpu.Upload<Complex>([2], 1, 1);
        DeviceArray<Complex64> w = Gpu.Convert<Complex64>(z);
        Same([2.0, 2, 2, 2], [solver.Svd(z).S[0], solver.SvdValues(z)[0], solver.Eigh(z).Values[0], solver.EighValues(z)[0]]);
        Same([2f, 2, 2, 2], [solver.Svd(w).S[0], solver.SvdValues(w)[0], solver.Eigh(w).Values[0], solver.EighValues(w)[0]]);
        Throws<ArgumentException>("Float64, not Complex128", () => solver.Svd<Complex>(z));
    }

    public void InversesAndDeterminants()
    {
        DeviceArray<double> inverse = solver.Inverse(a);
        Holds(inverse, -1, 0.5, 1, -0.25);
        solver.Inverse(inverse, inverse);
        Holds(inverse, 1, 2, 4, 4);
        Near(-4, solver.Determinant(a));
        Equal(-1, solver.LogDeterminant(a).Sign);
        Near(Math.Log(4), solver.LogDeterminant(a).Logarithm);
        Near(2, solver.Determinant(Gpu.Upload([new Complex(0, 2)], 1, 1)).Imaginary);
    }

    public void LeastSquaresBatchesAndRefactoring()
    {
        LeastSquares<double> fit = solver.LeastSquares(Matrix(1, 1, 1, 1), Vector(1, 3));
        Equal(1, fit.Rank);
        Holds(fit.X, 1, 1);
        Equal(2, solver.LeastSquares(wide, Vector(2, 6), Gpu.Allocate<double>(3)));
        Equal(1, solver.LeastSquares(Matrix(4, 0, 0, 1), Vector(8, 1), fit.X, new() { RankTolerance = 0.5 }));
        Holds(fit.X, 2, 0);

        DeviceArray<double> batch = Vector(2, 4).Reshape(2, 1, 1);
        DeviceArray<double> x = solver.SolveBatch(batch, Matrix(8, 8));
        Holds(x, 4, 2);
        solver.SolveBatch(batch, Matrix(2, 2), x);
        Holds(x, 1, 0.5);

        Factorization factors = solver.Lu(a);
        solver.Refactor(Matrix(2, 0, 0, 4), factors);
        Holds(solver.Solve(factors, Vector(8, 8)), 4, 2);
    }

    public void ResultsCloseAllTheirArraysAndAFailureMakesNone()
    {
        using DeviceArray<double> bad = Matrix(1, 0, 0, double.NaN), identity = Matrix(1, 0, 0, 1);
        long before = Gpu.Count(ResourceKind.Array);
        using (solver.LuFactors(a))
        using (solver.QrFactors(a))
        using (solver.Svd(a))
        using (solver.Eigh(identity))
        using (solver.LeastSquares(a, identity))
        {
            Equal(before + 11, Gpu.Count(ResourceKind.Array));
        }
        Refused("", () => solver.Svd(bad));
        Equal(before, Gpu.Count(ResourceKind.Array));
    }
}
