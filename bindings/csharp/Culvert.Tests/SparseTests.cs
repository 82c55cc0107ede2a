using System.Numerics;

namespace Culvert.Tests;

internal sealed class SparseTests : OnDevice
{
    private readonly Sparse sparse;
    private readonly SparseMatrix a, b;

    public SparseTests() => (sparse, a, b) = (Gpu.Sparse, Gpu.Sparse.FromDense(Matrix(1, 2, 0, 4)), Gpu.Sparse.FromDense(Matrix(0, 0, 5, 0)));

    public void ProductsTakeFormsAndMatrices()
    {
        DeviceArray<double> x = Vector(1, 10);
        DeviceArray<double> y = sparse.Multiply(a, SparseForm.Transposed, x);
        Holds(y, 1, 42);
        sparse.Multiply(2, a, SparseForm.Adjoint, x, 3, y);
        sparse.Multiply(Vector(-1), a, x, Vector(2), y);
        Holds(y, -11, 380);
        Holds(sparse.Multiply(a, Matrix(5, 6, 7, 8)), 19, 22, 28, 32);
        SparseMatrix i = sparse.FromDense(Gpu.Upload([Complex.ImaginaryOne], 1, 1));
        Holds(sparse.Multiply(i, SparseForm.Conjugated, Gpu.Ones<Complex>(1)), -Complex.ImaginaryOne);
    }

    public void MatricesAreMadeFromMatrices()
    {
        Holds(sparse.ToDense<double>(sparse.Multiply(a, b)), 10, 0, 20, 0);
        Holds(sparse.ToDense<double>(sparse.Add(a, b)), 1, 2, 5, 4);
        Holds(sparse.ToDense<double>(sparse.Add(2, a, 3, b)), 2, 4, 15, 8);
        Holds(sparse.ToDense<double>(sparse.Add(Vector(2), a, Vector(3), b)), 2, 4, 15, 8);
        SparseMatrix z = sparse.FromDense(Gpu.Upload<Complex>([new(1, 2), new(3, 4)], 1, 2));
        Equal(new Complex(3, 4), sparse.ToDense<Complex>(sparse.Transpose(z))[1, 0]);
        Equal(new Complex(3, -4), sparse.ToDense<Complex>(sparse.Adjoint(z))[1, 0]);
    }

    public void DiagonalsAndTriangles()
    {
        DeviceArray<double> x = sparse.Diagonal<double>(b);
        Holds(x, 0, 0);
        sparse.Diagonal(a, x);
        Holds(x, 1, 4);
        Holds(sparse.SolveTriangular(Triangle.Upper, a, x), -1, 1);
        Holds(sparse.SolveTriangular(Triangle.Upper, a, SparseForm.Transposed, x), 1, 0.5);
        sparse.SolveTriangular(Triangle.UnitLower, b, Vector(1, 0), x);
        Holds(x, 1, -5);
        Throws<SingularException>("", () => sparse.SolveTriangular(Triangle.Lower, b, x));
        Throws<ArgumentException>("Float64, not Float32", () => sparse.Diagonal<float>(a));
    }

    public void PartsComeOutInOrder()
    {
        CsrArrays<double> csr = sparse.ToCsr<double>(a);
        CooArrays<double> coo = sparse.ToCoo<double>(a);
        Holds(csr.Offsets, 0, 2, 3);
        Holds(csr.ColumnIndices, 0, 1, 1);
        Holds(coo.RowIndices, 0, 0, 1);
        Holds(coo.Values, 1, 2, 4);
        sparse.ToCsr(sparse.Transpose(a), csr.Offsets, csr.ColumnIndices, csr.Values);
        sparse.ToCoo(sparse.Transpose(a), coo.RowIndices, coo.ColumnIndices, coo.Values);
        Holds(csr.Offsets, 0, 1, 3);
        Holds(coo.RowIndices, 0, 1, 1);
        csr.Dispose();
        coo.Dispose();
        True(!csr.Values.IsOpen && !coo.ColumnIndices.IsOpen);
    }

    public void NewValuesFollowTheOrderOfConstructionAndReuseTheAnalysis()
    {
        SparseMatrix m = sparse.FromCoo<double>(2, 2, [1, 0, 1], [1, 0, 1], [1, 1, 1]);
        Factorization factors = Gpu.Solver.Cholesky(m);
        sparse.SetValues([1.0, 10, 100], m);
        Holds(sparse.Diagonal<double>(m), 10, 101);
        sparse.SetValues(Vector(1, 2, 3), m);
        Gpu.Solver.Refactor(m, factors);
        Holds(Gpu.Solver.Solve(factors, Vector(8, 8)), 4, 2);
        Equal((3, 1), (m.GivenEntries, factors.Analyses));
        Refused("float32", () => sparse.SetValues(new float[3], m));
    }
}
