namespace Culvert.Bench;

internal static class SolverCases
{
    internal static void Read(DeviceContext gpu, string file)
    {
        double norm = double.Parse(File.ReadLines(file).ElementAt(1)["% norm ".Length..], null);
        Measure.Median("read", 5, () =>
        {
            SparseMatrix a = gpu.ReadSparse(file);
            gpu.Synchronize();
            return a;
        }, a =>
        {
            using (a)
            {
                return Math.Abs((gpu.Sparse.Norm(a, NormKind.Frobenius) / norm) - 1) < 1e-9;
            }
        });
    }

    internal static void Solve(DeviceContext gpu, string name)
    {
        var grid = Laplacian.Of(name);
        SparseMatrix a = grid.Upload(gpu);
        DeviceArray<double> b = gpu.Ones<double>(grid.Size);

        Measure.Median(name, 5, () =>
        {
            using Factorization factors = gpu.Solver.Cholesky(a);
            DeviceArray<double> x = gpu.Solver.Solve(factors, b);
            gpu.Synchronize();
            return x;
        }, solution =>
        {
            double[] x = solution.ToArray();
            solution.Dispose();
            double tolerance = 1e-13 * 8 * x.Max();
            return grid.Times(x).All(sum => Math.Abs(sum - 1) < tolerance);
        });
    }

    internal static void Cg(DeviceContext gpu, string name)
    {
        var grid = Laplacian.Of(name);
        SparseMatrix a = grid.Upload(gpu);
        DeviceArray<double> b = gpu.Ones<double>(grid.Size);
        DeviceArray<double> x = gpu.Allocate<double>(grid.Size);
        var options = new IterationOptions { Tolerance = 1e-8 };
        double time = Measure.Steady(() => gpu.Solver.Cg(a, b, x, options));
        Measure.Demand(Math.Sqrt(grid.Times(x.ToArray()).Average(sum => (sum - 1) * (sum - 1))) < 1.001e-8);
        Measure.Print(name, time);
    }

    internal static void Spmv(DeviceContext gpu)
    {
        var grid = new Laplacian(1000);
        // Small whole numbers, so that the product is exact.
        double[] operand = [.. Enumerable.Range(0, grid.Size).Select(i => i % 7)];
        SparseMatrix a = grid.Upload(gpu);
        DeviceArray<double> x = gpu.Upload(operand);
        DeviceArray<double> y = gpu.Allocate<double>(grid.Size);
        const int Batch = 100;
        double time = Measure.Steady(() =>
        {
            for (int i = 0; i < Batch; i++)
            {
                gpu.Sparse.Multiply(1, a, x, 0, y);
            }
            gpu.Synchronize();
        });
        Measure.Demand(y.ToArray().SequenceEqual(grid.Times(operand)));
        Measure.Print("spmv", time / Batch);
    }
}
