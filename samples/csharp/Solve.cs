using System.Diagnostics;
using System.Numerics;

namespace Culvert.Samples;

/// <summary>Solves A x = b for a Matrix Market file, or for the Laplacian of a grid.</summary>
internal sealed class Solve
{
    private const string Flags = "[-F=FILE] [-R=auto|chol|lu|qr] [-P=auto|none|symrcm|symamd|metis] [--dense] [--rhs=FILE] [--out=FILE]";

    // In the order of SolverMethod and SparseOrdering.
    private static readonly string[] Methods = ["auto", "chol", "lu", "qr"];
    private static readonly string[] Orderings = ["auto", "none", "symrcm", "symamd", "metis"];

    private string? file;
    private string? rhs;
    private string? output;
    private SolverMethod method;
    private SparseOrdering ordering;
    private bool dense;

    internal static int Run(string[] flags)
    {
        var solve = new Solve();
        if (flags.FirstOrDefault(flag => !solve.Accept(flag)) is string wrong)
        {
            return Usage.Show($"cannot use {wrong}", $"solve {Flags}");
        }

        using var gpu = DeviceContext.Open();
        SparseMatrix a = solve.file is null ? Laplacian(gpu, 100) : gpu.ReadSparse(solve.file);
        Console.WriteLine($"device: {gpu.Device}\nrows: {a.Rows}\ncolumns: {a.Columns}\nentries: {a.Entries}");
        if (a.Type == ElementType.Complex128)
        {
            solve.Run<Complex>(gpu, a);
        }
        else
        {
            solve.Run<double>(gpu, a);
        }
        return 0;
    }

    /// <summary>‖b − A x‖∞ / (‖A‖∞ ‖x‖∞). It overwrites b.</summary>
    private static double ScaledResidual<T>(DeviceContext gpu, SparseMatrix a, DeviceArray<T> x, DeviceArray<T> b) where T : unmanaged, INumberBase<T>
    {
        for (long j = 0; j < b.Extent(1); j++)
        {
            gpu.Sparse.Multiply(-T.One, a, x.Index(1, j), T.One, b.Index(1, j));
        }
        double residual = gpu.Blas.Norm(b, NormKind.Max);
        return residual == 0 ? 0 : residual / (gpu.Sparse.Norm(a, NormKind.Infinity) * gpu.Blas.Norm(x, NormKind.Max));
    }

    /// <summary>The 5-point Laplacian of a square grid.</summary>
    private static SparseMatrix Laplacian(DeviceContext gpu, int side)
    {
        int size = side * side;
        var entries = (
            from i in Enumerable.Range(0, size)
            from j in new[] { i, i - side, i + side, i % side > 0 ? i - 1 : -1, (i + 1) % side > 0 ? i + 1 : -1 }
            where j >= 0 && j < size
            select (Row: i, Column: j, Value: j == i ? 4.0 : -1.0)).ToArray();
        int[] rows = [.. entries.Select(entry => entry.Row)];
        int[] columns = [.. entries.Select(entry => entry.Column)];
        double[] values = [.. entries.Select(entry => entry.Value)];
        return gpu.Sparse.FromCoo(size, size, rows, columns, values);
    }

    private bool Accept(string flag)
    {
        switch (flag.Split('=', 2))
        {
            case ["-F", { Length: > 0 } path]: file = path; break;
            case ["--rhs", { Length: > 0 } path]: rhs = path; break;
            case ["--out", { Length: > 0 } path]: output = path; break;
            case ["-R", string name] when Methods.Contains(name): method = (SolverMethod)Methods.IndexOf(name); break;
            case ["-P", string name] when Orderings.Contains(name): ordering = (SparseOrdering)Orderings.IndexOf(name); break;
            case ["--dense"]: dense = true; break;
            default: return false;
        }
        return true;
    }

    private void Run<T>(DeviceContext gpu, SparseMatrix a) where T : unmanaged, INumberBase<T>
    {
        DeviceArray<T> b = rhs is null ? gpu.Ones<T>(a.Rows, 1) : gpu.ReadDense<T>(rhs);
        DeviceArray<T>? full = dense ? gpu.Sparse.ToDense<T>(a) : null;
        var options = new SolverOptions { Ordering = ordering };

        var clock = Stopwatch.StartNew();
        Factorization factors = full is null ? gpu.Solver.Factor(a, method, options) : gpu.Solver.Factor(full, method, options);
        DeviceArray<T> x = gpu.Solver.Solve(factors, b);
        gpu.Synchronize();
        clock.Stop();

        Console.WriteLine($"method: {Methods[(int)factors.Method]}\nordering: {Orderings[(int)factors.Ordering]}\nran on: {factors.RanOn}");
        Console.WriteLine($"residual: {ScaledResidual(gpu, a, x, b):0.000e+00}");
        Console.WriteLine($"norm: {FifteenDigits(gpu.Blas.Norm(x, NormKind.Frobenius))}");
        Console.WriteLine($"time: {clock.Elapsed.TotalSeconds:F3} s");
        if (output is not null)
        {
            gpu.WriteDense(x, output);
        }
    }

    // The G15 format would drop trailing zeros.
    private static string FifteenDigits(double value) => value is >= 1e-4 and < 1e15
        ? value.ToString($"F{14 - (int)Math.Floor(Math.Log10(value))}", null)
        : $"{value:0.00000000000000e+00}";
}
