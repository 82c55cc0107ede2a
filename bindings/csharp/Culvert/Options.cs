using Culvert.Flat;

namespace Culvert;

/// <summary>How to allocate an array. What is left unset has its default.</summary>
public sealed record ArrayOptions
{
    /// <summary>The layout, which is row-major by default.</summary>
    public ArrayLayout? Layout { get; init; }

    /// <summary>The kind of memory, which is the device's own by default.</summary>
    public MemoryKind? Memory { get; init; }

    internal NativeOptions ToNative() =>
        new((RuntimeApi.CULVERT_OPTION_LAYOUT, (long?)Layout), (RuntimeApi.CULVERT_OPTION_MEMORY, (long?)Memory));
}

/// <summary>How to factor a matrix. What is left unset has its default.</summary>
public sealed record SolverOptions
{
    /// <summary>The ordering of a sparse matrix, which is automatic by default.</summary>
    public SparseOrdering? Ordering { get; init; }

    /// <summary>The most steps of iterative refinement in each solve, by default 4. With 0 the factorization keeps no copy of the matrix.</summary>
    public int? RefinementSteps { get; init; }

    internal NativeOptions ToNative() =>
        new((SolverApi.CULVERT_OPTION_ORDERING, (long?)Ordering), (SolverApi.CULVERT_OPTION_REFINEMENT_STEPS, RefinementSteps));
}

/// <summary>How to write a Matrix Market file. What is left unset has its default.</summary>
public sealed record MarketOptions
{
    /// <summary>What is written for each entry.</summary>
    public MarketField? Field { get; init; }

    /// <summary>The symmetry, which is general by default.</summary>
    public MarketSymmetry? Symmetry { get; init; }

    internal NativeOptions ToNative() => new((IoApi.CULVERT_OPTION_FIELD, (long?)Field), (IoApi.CULVERT_OPTION_SYMMETRY, (long?)Symmetry));
}
