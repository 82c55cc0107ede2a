using Culvert.Flat;

namespace Culvert;

/// <summary>How a preconditioner approximates its matrix.</summary>
public enum PreconditionerKind
{
    /// <summary>The diagonal.</summary>
    Jacobi = SolverApi.CULVERT_PRECONDITIONER_JACOBI,

    /// <summary>Incomplete Cholesky with no fill, for a symmetric or Hermitian positive definite matrix.</summary>
    Ic0 = SolverApi.CULVERT_PRECONDITIONER_IC0,

    /// <summary>Incomplete LU with no fill and no pivoting.</summary>
    Ilu0 = SolverApi.CULVERT_PRECONDITIONER_ILU0,
}
