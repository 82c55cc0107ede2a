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

    /// <summary>The most steps of iterative refinement in each solve, by default 4. With 0 the factorization keeps no copy of the matrix, and its solves are not checked.</summary>
    public int? RefinementSteps { get; init; }

    internal NativeOptions ToNative() =>
        new((SolverApi.CULVERT_OPTION_ORDERING, (long?)Ordering), (SolverApi.CULVERT_OPTION_REFINEMENT_STEPS, (long?)RefinementSteps));
}

/// <summary>The modes of a BLAS routine, which refuses any that it lacks. What is left unset has its default.</summary>
public sealed record BlasOptions
{
    /// <summary>For Gemm: lets a GPU round single-precision inputs to 10 bits of fraction, for speed. It is off by default.</summary>
    public bool? Tf32 { get; init; }

    /// <summary>
    /// For Trsv and Trsm: whether to wait and refuse a zero on the diagonal, as by default. Without that the call can be
    /// recorded in a graph, and such a zero gives infinity or NaN.
    /// </summary>
    public bool? CheckDiagonal { get; init; }

    internal NativeOptions ToNative() => new((BlasApi.CULVERT_OPTION_TF32, Tf32), (BlasApi.CULVERT_OPTION_CHECK_DIAGONAL, CheckDiagonal));
}

/// <summary>The modes of a routine of dense algebra, which refuses any that it lacks. What is left unset has its default.</summary>
public sealed record DenseOptions
{
    /// <summary>For QR and the SVD: makes the orthogonal factors square. By default they are thin.</summary>
    public bool? Full { get; init; }

    /// <summary>For Cholesky's factor and Eigh: the one triangle to read. By default both are read, and must agree.</summary>
    public Triangle? Triangle { get; init; }

    /// <summary>
    /// For least squares: singular values up to this share of the largest count as zero. By default the columns
    /// are first scaled to like sizes, and the share is a few epsilons.
    /// </summary>
    public double? RankTolerance { get; init; }

    internal NativeOptions ToNative() => new(
        (SolverApi.CULVERT_OPTION_FULL, Full),
        (SolverApi.CULVERT_OPTION_TRIANGLE, (long?)Triangle),
        (SolverApi.CULVERT_OPTION_RANK_TOLERANCE, RankTolerance));
}

/// <summary>How to solve by iteration. What is left unset has its default.</summary>
public sealed record IterationOptions
{
    /// <summary>The most that ‖b − a x‖ / ‖b‖ may be: by default 1e-8, or 1e-4 in single precision.</summary>
    public double? Tolerance { get; init; }

    /// <summary>The most steps: by default ten times the number of rows, and at least 1000.</summary>
    public long? StepLimit { get; init; }

    /// <summary>Whether to start from what the given x holds. By default the start is zero.</summary>
    public bool? WarmStart { get; init; }

    /// <summary>For GMRES: the steps between restarts, from 1 to 1000, by default 30. Each holds one more vector.</summary>
    public int? Restart { get; init; }

    /// <summary>The preconditioner, by default none.</summary>
    public Preconditioner? Preconditioner { get; init; }

    /// <summary>A callback that follows the solve and can cancel it.</summary>
    public ProgressCallback? Progress { get; init; }

    /// <summary>
    /// The steps between calls of the progress callback and looks at the cancellation token: by default 1, or 32 with no
    /// callback. Each makes a GPU wait.
    /// </summary>
    public long? ProgressSteps { get; init; }

    internal NativeOptions ToNative() => new(
        (SolverApi.CULVERT_OPTION_TOLERANCE, Tolerance),
        (SolverApi.CULVERT_OPTION_STEP_LIMIT, StepLimit),
        (SolverApi.CULVERT_OPTION_WARM_START, WarmStart),
        (SolverApi.CULVERT_OPTION_RESTART, (long?)Restart),
        (SolverApi.CULVERT_OPTION_PROGRESS_STEPS, ProgressSteps));

    internal IterationOptions Watching(CancellationToken cancellationToken) => this with
    {
        Progress = (steps, residual) => (Progress?.Invoke(steps, residual) ?? true) && !cancellationToken.IsCancellationRequested,
        ProgressSteps = ProgressSteps ?? (Progress is null ? 32 : null),
    };
}

/// <summary>How to make a generator. What is left unset has its default.</summary>
public sealed record RandomOptions
{
    /// <summary>For Sobol: the coordinates of each point, from 1 to 20,000, by default 1.</summary>
    public int? Dimensions { get; init; }

    internal NativeOptions ToNative() => new((RandomApi.CULVERT_OPTION_DIMENSIONS, (long?)Dimensions));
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

/// <summary>How to build a program. What is left unset has its default.</summary>
public sealed record BuildOptions
{
    /// <summary>The compiler's flags, one in each text, such as <c>-DSIZE=16</c>.</summary>
    public IReadOnlyList<string>? Flags { get; init; }

    /// <summary>For CUDA C++: the instances of template kernels to make, such as <c>scale&lt;float&gt;</c>.</summary>
    public IReadOnlyList<string>? Instances { get; init; }

    internal NativeOptions ToNative() => new((KernelApi.CULVERT_OPTION_FLAGS, Flags), (KernelApi.CULVERT_OPTION_INSTANCES, Instances));
}

/// <summary>The modes of a routine of <see cref="ArrayMath"/>, which refuses any that it lacks. What is left unset has its default.</summary>
public sealed record MathOptions
{
    /// <summary>For a reduction: the axis to reduce, which the result lacks. By default it reduces every axis.</summary>
    public int? Axis { get; init; }

    /// <summary>
    /// For Take: whether to wait and refuse an index outside the axis, as by default. Without that the call can be recorded
    /// in a graph, and such an index is an error at the stream's next wait.
    /// </summary>
    public bool? CheckIndices { get; init; }

    /// <summary>For TopK: takes the smallest, rising. By default it takes the largest, falling.</summary>
    public bool? Smallest { get; init; }

    internal static NativeOptions ToNative(MathOptions? options, int? type = null) => new(
        (KernelApi.CULVERT_OPTION_TYPE, (long?)type),
        (KernelApi.CULVERT_OPTION_AXIS, (long?)options?.Axis),
        (KernelApi.CULVERT_OPTION_CHECK_INDICES, options?.CheckIndices),
        (KernelApi.CULVERT_OPTION_SMALLEST, options?.Smallest));
}
