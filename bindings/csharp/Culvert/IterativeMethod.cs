using Culvert.Flat;

namespace Culvert;

/// <summary>A way to solve a square sparse system step by step.</summary>
public enum IterativeMethod
{
    /// <summary>Conjugate gradients, for a symmetric or Hermitian definite matrix.</summary>
    Cg = SolverApi.CULVERT_ITERATION_CG,

    /// <summary>BiCGSTAB, for any square matrix. A step takes two products.</summary>
    Bicgstab = SolverApi.CULVERT_ITERATION_BICGSTAB,

    /// <summary>Restarted GMRES, for any square matrix. The residual that it minimises never grows.</summary>
    Gmres = SolverApi.CULVERT_ITERATION_GMRES,
}
