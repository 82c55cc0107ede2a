using Culvert.Flat;

namespace Culvert;

/// <summary>An order of elimination, which decides how large sparse factors grow.</summary>
public enum SparseOrdering
{
    /// <summary>AMD, or METIS where its smaller factors are predicted to repay its time.</summary>
    Auto = SolverApi.CULVERT_ORDERING_AUTO,

    /// <summary>The matrix's own order.</summary>
    None = SolverApi.CULVERT_ORDERING_NONE,

    /// <summary>Reverse Cuthill-McKee.</summary>
    Rcm = SolverApi.CULVERT_ORDERING_RCM,

    /// <summary>Approximate minimum degree.</summary>
    Amd = SolverApi.CULVERT_ORDERING_AMD,

    /// <summary>Nested dissection by METIS.</summary>
    Metis = SolverApi.CULVERT_ORDERING_METIS,
}
