using Culvert.Flat;

namespace Culvert;

/// <summary>
/// What an iterative method multiplies by: a sparse matrix, a dense one, or a function. It holds nothing native of its own,
/// and needs no disposing.
/// </summary>
public sealed class LinearOperator
{
    private readonly DeviceResource? matrix;
    private readonly Func<DeviceStream, nint>? open;
    private readonly ElementType type;
    private readonly long columns;

    private LinearOperator(DeviceResource matrix) => this.matrix = matrix;

    private LinearOperator(ElementType type, long columns, Func<DeviceStream, nint> open) => (this.type, this.columns, this.open) = (type, columns, open);

    internal ElementType Type => matrix switch
    {
        SparseMatrix sparse => sparse.Type,
        DeviceArray dense => dense.Type,
        _ => type,
    };

    /// <summary>Its matrix's, or null for a function.</summary>
    internal nint Handle => matrix?.Handle ?? 0;

    /// <summary>A dense array that is no matrix is left for the call to refuse.</summary>
    internal long Columns => matrix switch
    {
        SparseMatrix sparse => sparse.Columns,
        DeviceArray dense => dense.Rank == 2 ? dense.Shape[1] : 0,
        _ => columns,
    };

    /// <summary>Multiplies by a sparse matrix.</summary>
    public static implicit operator LinearOperator(SparseMatrix matrix) => Of(matrix);

    /// <summary>Multiplies by a dense matrix.</summary>
    public static implicit operator LinearOperator(DeviceArray matrix) => Of(matrix);

    /// <summary>Multiplies by a sparse matrix.</summary>
    public static LinearOperator Of(SparseMatrix matrix) => new(matrix ?? throw new ArgumentNullException(nameof(matrix)));

    /// <summary>Multiplies by a dense matrix.</summary>
    public static LinearOperator Of(DeviceArray matrix) => new(matrix ?? throw new ArgumentNullException(nameof(matrix)));

    /// <summary>
    /// A square operator. <paramref name="apply"/> gets a vector x, and a vector y of zeros to which it writes the product. It
    /// runs on the solver's thread, in a scope of its own, and need not wait. An exception stops the solver, which throws it.
    /// </summary>
    public static LinearOperator Of<T>(long size, Action<DeviceArray<T>, DeviceArray<T>> apply) where T : unmanaged => Of(size, size, apply, null);

    /// <summary>An operator of any shape, with a second function for its conjugate transpose. LSMR and Svds need that.</summary>
    public static LinearOperator Of<T>(long rows, long columns, Action<DeviceArray<T>, DeviceArray<T>> apply,
        Action<DeviceArray<T>, DeviceArray<T>>? adjoint) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(apply);
        return new((ElementType)Element<T>.Code, columns, on => Calls.Get<nint>((out made) => SolverApi.Operator(on.StreamHandle, Element<T>.Code, rows, columns, adjoint is not null,
            (x, y, turned) =>
            {
                using DeviceContext scope = on.Scope();
                using DeviceArray<T> input = new(x, scope), output = new(y, scope);
                (turned ? adjoint! : apply)(input, output);
                return true;
            }, out made)));
    }

    /// <summary>Gives an operator, which may be null, a handle for the length of a call.</summary>
    internal static Lent Lend(LinearOperator? given, DeviceStream on) => new(given?.matrix, given?.open?.Invoke(on) ?? 0);

    /// <summary>The same for a call's preconditioner, which its options may give in either way.</summary>
    internal static Lent Lend(Preconditioner? preconditioner, LinearOperator? inverse, DeviceStream on) =>
        preconditioner is null ? Lend(inverse, on)
        : inverse is null ? new(preconditioner, 0)
        : throw new ArgumentException("the options have both Preconditioner and PreconditionWith; set one");

    internal readonly struct Lent(DeviceResource? held, nint made) : IDisposable
    {
        internal nint Handle => held?.Handle ?? made;

        public void Dispose()
        {
            RuntimeApi.Discard(made);
            GC.KeepAlive(held);
        }
    }
}
