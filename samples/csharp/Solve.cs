using System.Diagnostics;
using System.Globalization;
using System.Numerics;

namespace Culvert.Samples;

/// <summary>Solves A x = b for a Matrix Market file, or for the Laplacian of a grid.</summary>
internal sealed class Solve
{
    private const string Forms = """
        solve [-F=FILE] [--rhs=FILE] [--out=FILE] [-R=auto|chol|ldl|lu|qr] [-P=auto|none|symrcm|symamd|metis|dissect] [--dense]
               solve [-F=FILE] [--rhs=FILE] [--out=FILE] -R=cg|bicgstab|gmres|minres [--precond=none|jacobi|ic0|ilu0|amg] [--tol=1e-8]
        """;

    // In the order of their enumerations.
    private static readonly string[] Methods = ["auto", "chol", "lu", "qr", "ldl"];
    private static readonly string[] Orderings = ["auto", "none", "symrcm", "symamd", "metis", "dissect"];
    private static readonly string[] Iterations = ["cg", "bicgstab", "gmres", "minres"];
    private static readonly string[] Preconditioners = ["jacobi", "ic0", "ilu0", "amg"];

    private string? file;
    private string? rhs;
    private string? output;
    private string method = "auto";
    private SparseOrdering? ordering;
    private bool dense;
    private string? preconditioner;
    private double? tolerance;

    internal static int Run(string[] flags)
    {
        var solve = new Solve();
        if ((flags.FirstOrDefault(flag => !solve.Accept(flag)) ?? solve.Conflict()) is string wrong)
        {
            return Usage.Show($"cannot use {wrong}", Forms);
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
        gpu.Sparse.Multiply(-T.One, a, x, T.One, b);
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
        return gpu.Sparse.FromCoo<double>(size, size, rows, columns, values);
    }

    private bool Accept(string flag)
    {
        switch (flag.Split('=', 2))
        {
            case ["-F", { Length: > 0 } path]: file = path; break;
            case ["--rhs", { Length: > 0 } path]: rhs = path; break;
            case ["--out", { Length: > 0 } path]: output = path; break;
            case ["-R", string name] when Methods.Contains(name) || Iterations.Contains(name): method = name; break;
            case ["-P", string name] when Orderings.Contains(name): ordering = (SparseOrdering)Array.IndexOf(Orderings, name); break;
            case ["--dense"]: dense = true; break;
            case ["--precond", string name] when name == "none" || Preconditioners.Contains(name): preconditioner = name; break;
            case ["--tol", string text] when double.TryParse(text, NumberStyles.Float, null, out double value): tolerance = value; break;
            default: return false;
        }
        return tolerance is null or (> 0 and <= double.MaxValue);
    }

    private string? Conflict() => Methods.Contains(method)
        ? preconditioner is null && tolerance is null ? null : "--precond or --tol with a direct method"
        : ordering is null && !dense ? null : "-P or --dense with an iterative method";

    private void Run<T>(DeviceContext gpu, SparseMatrix a) where T : unmanaged, INumberBase<T>
    {
        DeviceArray<T> b = rhs is null ? gpu.Ones<T>(a.Rows, 1) : gpu.ReadDense<T>(rhs);
        DeviceArray<T> x = gpu.Allocate<T>(a.Columns, b.Extent(1));
        TimeSpan time = Methods.Contains(method) ? Factor(gpu, a, b, x) : Iterate(gpu, a, b, x);
        Console.WriteLine($"norm: {FifteenDigits(gpu.Blas.Norm(x, NormKind.Frobenius))}");
        Console.WriteLine($"time: {time.TotalSeconds:F3} s");
        if (output is not null)
        {
            gpu.WriteDense(x, output);
        }
    }

    /// <summary>Like Iterate, it fills x, prints how it did, and returns the time that it took.</summary>
    private TimeSpan Factor<T>(DeviceContext gpu, SparseMatrix a, DeviceArray<T> b, DeviceArray<T> x) where T : unmanaged, INumberBase<T>
    {
        DeviceArray<T>? full = dense ? gpu.Sparse.ToDense<T>(a) : null;
        var chosen = (SolverMethod)Array.IndexOf(Methods, method);
        var options = new SolverOptions { Ordering = ordering };

        var clock = Stopwatch.StartNew();
        Factorization factors;
        try
        {
            using DeviceWatch? watch = Console.IsErrorRedirected ? null : gpu.Watch(new StageLine());
            factors = full is null ? gpu.Solver.Factor(a, chosen, options) : gpu.Solver.Factor(full, chosen, options);
        }
        finally
        {
            Console.Error.Write(Console.IsErrorRedirected ? "" : "\r\u001b[K");
        }
        gpu.Solver.Solve(factors, b, x);
        gpu.Synchronize();
        clock.Stop();

        Console.WriteLine($"method: {Methods[(int)factors.Method]}\nordering: {Orderings[(int)factors.Ordering]}\nran on: {factors.RanOn}");
        Console.WriteLine($"residual: {ScaledResidual(gpu, a, x, b):0.000e+00}");
        return clock.Elapsed;
    }

    /// <summary>Of several right-hand sides, it prints the largest relative residual.</summary>
    private TimeSpan Iterate<T>(DeviceContext gpu, SparseMatrix a, DeviceArray<T> b, DeviceArray<T> x) where T : unmanaged
    {
        var clock = Stopwatch.StartNew();
        var options = new IterationOptions
        {
            Tolerance = tolerance,
            Preconditioner = preconditioner is null or "none" ? null
                : gpu.Solver.Preconditioner(a, (PreconditionerKind)Array.IndexOf(Preconditioners, preconditioner)),
            Progress = Console.IsErrorRedirected ? null : ShowProgress,
            ProgressSteps = 64,
        };
        IterationResult<T> result;
        try
        {
            result = gpu.Solver.Iterate((IterativeMethod)Array.IndexOf(Iterations, method), a, b, x, options);
        }
        finally
        {
            Console.Error.Write(Console.IsErrorRedirected ? "" : "\r\u001b[K");
        }
        clock.Stop();

        Console.WriteLine($"method: {method}\npreconditioner: {preconditioner ?? "none"}\nsteps: {result.Steps}\nresidual: {result.Residual:0.000e+00}");
        return clock.Elapsed;
    }

    private static bool ShowProgress(long steps, double residual)
    {
        Console.Error.Write($"\rstep {steps}, residual {residual:0.0e+00}\u001b[K");
        return true;
    }

    // The G15 format would drop trailing zeros.
    private static string FifteenDigits(double value) => value is >= 1e-4 and < 1e15
        ? value.ToString($"F{14 - (int)Math.Floor(Math.Log10(value))}", null)
        : $"{value:0.00000000000000e+00}";

    private sealed class StageLine : IProgress<WorkProgress>
    {
        public void Report(WorkProgress value) => Console.Error.Write($"\r{value.Stage.ToString().ToLowerInvariant()}, {100 * value.Fraction:F0}%\u001b[K");
    }
}
