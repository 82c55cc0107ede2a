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

    /// <summary>Factors a symmetric or Hermitian positive definite matrix.</summary>
    public Factorization Cholesky(DeviceArray a) => Factor(a, SolverMethod.Cholesky);

    /// <inheritdoc cref="Cholesky(DeviceArray)"/>
    public Factorization Cholesky(SparseMatrix a) => Factor(a, SolverMethod.Cholesky);

    /// <summary>Factors any symmetric, Hermitian or complex symmetric matrix.</summary>
    public Factorization Ldl(DeviceArray a) => Factor(a, SolverMethod.Ldl);

    /// <inheritdoc cref="Ldl(DeviceArray)"/>
    public Factorization Ldl(SparseMatrix a) => Factor(a, SolverMethod.Ldl);

    /// <summary>Factors a square matrix, with pivoting.</summary>
    public Factorization Lu(DeviceArray a) => Factor(a, SolverMethod.Lu);

    /// <inheritdoc cref="Lu(DeviceArray)"/>
    public Factorization Lu(SparseMatrix a) => Factor(a, SolverMethod.Lu);

    /// <summary>Factors a matrix of any shape and full rank.</summary>
    public Factorization Qr(DeviceArray a) => Factor(a, SolverMethod.Qr);

    /// <inheritdoc cref="Qr(DeviceArray)"/>
    public Factorization Qr(SparseMatrix a) => Factor(a, SolverMethod.Qr);

    /// <summary>Factors a sparse matrix and solves with it once.</summary>
    public DeviceArray<T> Solve<T>(SparseMatrix a, DeviceArray<T> b) where T : unmanaged
    {
        using Factorization factorization = Factor(a);
        return Solve(factorization, b);
    }
}
