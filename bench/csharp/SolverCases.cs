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
        int side = int.Parse(name["solve/".Length..], null);
        int size = side * side;
        IEnumerable<int> Neighbours(int i) =>
            new[] { i - side, i % side > 0 ? i - 1 : -1, i, (i + 1) % side > 0 ? i + 1 : -1, i + side }.Where(j => j >= 0 && j < size);
        int[] rows = [.. Enumerable.Range(0, size).SelectMany(i => Neighbours(i).Select(_ => i))];
        int[] columns = [.. Enumerable.Range(0, size).SelectMany(Neighbours)];
        double[] values = [.. rows.Zip(columns, (i, j) => i == j ? 4.0 : -1.0)];
        SparseMatrix a = gpu.Sparse.FromCoo(size, size, rows, columns, values);
        DeviceArray<double> b = gpu.Ones<double>(size);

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
            return Enumerable.Range(0, size).All(i => Math.Abs(Neighbours(i).Sum(j => j == i ? 4 * x[j] : -x[j]) - 1) < tolerance);
        });
    }
}
