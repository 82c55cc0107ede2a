using Culvert.Flat;

namespace Culvert;

/// <summary>An approximation of a sparse matrix that speeds iterative solvers. It serves any matrix of its size and type.</summary>
public sealed class Preconditioner : DeviceResource
{
    internal Preconditioner(nint handle, DeviceContext owner) : base(handle, owner) { }

    /// <summary>Its device.</summary>
    public Device Device => Device.From((out device) => SolverApi.PreconditionerDevice(Handle, out device));

    /// <summary>The matrix's element type.</summary>
    public ElementType Type => (ElementType)Property(SolverApi.CULVERT_PRECONDITIONER_TYPE);

    /// <summary>The matrix's rows.</summary>
    public long Rows => Property(SolverApi.CULVERT_PRECONDITIONER_ROWS);

    /// <summary>How it approximates the matrix.</summary>
    public PreconditionerKind Kind => (PreconditionerKind)Property(SolverApi.CULVERT_PRECONDITIONER_KIND);

    /// <summary>Its levels, from the matrix itself to the coarsest. Only AMG has more than one.</summary>
    public IReadOnlyList<PreconditionerLevel> Levels => [.. Enumerable.Range(0, (int)Property(SolverApi.CULVERT_PRECONDITIONER_LEVELS)).Select(Level)];

    /// <summary>The entries of all levels over those of the first, which is about what a cycle costs.</summary>
    public double Complexity => Calls.Get<double>((out value) => SolverApi.PreconditionerComplexity(Handle, out value));

    private PreconditionerLevel Level(int number)
    {
        Calls.Check(SolverApi.PreconditionerLevel(Handle, number, out long rows, out long entries), this);
        return new(rows, entries);
    }

    private long Property(int key) => Calls.Get<long>((out value) => SolverApi.PreconditionerInteger(Handle, key, out value));
}
