using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>
/// Direct and iterative solvers, and dense algebra, on one stream. Each leaves its inputs as they are, and all but a solve
/// with a factorization or a preconditioner wait. Factoring throws <see cref="SingularException"/> if the estimated
/// reciprocal condition after scaling is below the type's epsilon.
/// </summary>
public sealed partial class Solver
{
    private readonly DeviceStream on;

    internal Solver(DeviceStream on) => this.on = on;

    private delegate int Factoring(nint stream, nint a, int method, nint options, out nint factorization);

    /// <summary>Factors a dense matrix, by default by the method that suits it.</summary>
    public Factorization Factor(DeviceArray a, SolverMethod method = SolverMethod.Auto, SolverOptions? options = null) =>
        Factor(SolverApi.FactorDense, a, method, options);

    /// <summary>Factors a sparse matrix, by default by the method that suits it.</summary>
    public Factorization Factor(SparseMatrix a, SolverMethod method = SolverMethod.Auto, SolverOptions? options = null) =>
        Factor(SolverApi.FactorSparse, a, method, options);

    /// <summary>Factors a symmetric or Hermitian positive definite matrix.</summary>
    public Factorization Cholesky(DeviceArray a) => Factor(a, SolverMethod.Cholesky);

    /// <inheritdoc cref="Cholesky(DeviceArray)"/>
    public Factorization Cholesky(SparseMatrix a) => Factor(a, SolverMethod.Cholesky);

    /// <summary>Factors a square matrix, with row pivoting.</summary>
    public Factorization Lu(DeviceArray a) => Factor(a, SolverMethod.Lu);

    /// <inheritdoc cref="Lu(DeviceArray)"/>
    public Factorization Lu(SparseMatrix a) => Factor(a, SolverMethod.Lu);

    /// <summary>Factors a matrix of any shape and full rank.</summary>
    public Factorization Qr(DeviceArray a) => Factor(a, SolverMethod.Qr);

    /// <inheritdoc cref="Qr(DeviceArray)"/>
    public Factorization Qr(SparseMatrix a) => Factor(a, SolverMethod.Qr);

    /// <summary>
    /// Replaces a factorization's factors by those of a matrix of the same shape and type, with its method and options. If
    /// that fails, it keeps its old factors and can be tried again.
    /// </summary>
    public void Refactor(DeviceArray a, Factorization factorization) =>
        Check(SolverApi.RefactorDense(on.StreamHandle, a.Handle, factorization.Handle), on, a, factorization);

    /// <summary>The same for a sparse matrix with the same pattern, whose ordering and analysis are used again.</summary>
    public void Refactor(SparseMatrix a, Factorization factorization) =>
        Check(SolverApi.RefactorSparse(on.StreamHandle, a.Handle, factorization.Handle), on, a, factorization);

    /// <summary>
    /// Makes the solution of A x = b: by least squares if A is tall, and the smallest if it is wide. b is a vector, or
    /// a matrix with one right-hand side in each column.
    /// </summary>
    public DeviceArray<T> Solve<T>(Factorization factorization, DeviceArray<T> b) where T : unmanaged =>
        on.NewArray<T>((out x) => SolverApi.Solve(on.StreamHandle, factorization.Handle, b.Handle, 0, out x));

    /// <summary>Writes the solution of A x = b to x, which may be b itself.</summary>
    public void Solve<T>(Factorization factorization, DeviceArray<T> b, DeviceArray<T> x) where T : unmanaged =>
        Check(SolverApi.SolveInto(on.StreamHandle, factorization.Handle, b.Handle, 0, x.Handle), on, factorization, b, x);

    /// <summary>Factors a dense matrix and solves with it once.</summary>
    public DeviceArray<T> Solve<T>(DeviceArray<T> a, DeviceArray<T> b) where T : unmanaged
    {
        using Factorization factorization = Factor(a);
        return Solve(factorization, b);
    }

    /// <summary>Factors a sparse matrix and solves with it once.</summary>
    public DeviceArray<T> Solve<T>(SparseMatrix a, DeviceArray<T> b) where T : unmanaged
    {
        using Factorization factorization = Factor(a);
        return Solve(factorization, b);
    }

    private Factorization Factor(Factoring factoring, DeviceResource a, SolverMethod method, SolverOptions? options)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return new(Create((out made) => factoring(on.StreamHandle, a.Handle, (int)method, settings.Handle, out made)), on.Context);
    }
}
