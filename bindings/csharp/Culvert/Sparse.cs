using Culvert.Flat;
using static Culvert.Calls;
using static Culvert.DeviceStream;

namespace Culvert;

/// <summary>Sparse matrices on one stream. Indices start at 0, duplicates are added, and values must be finite.</summary>
public sealed class Sparse
{
    private readonly DeviceStream on;

    internal Sparse(DeviceStream on) => this.on = on;

    private delegate int Builder(nint stream, long rows, long columns, int indexType, nint rowPart, nuint rowBytes, nint columnIndices,
        nuint columnBytes, int valueType, nint values, nuint valueBytes, out nint matrix);

    /// <summary>Makes a matrix from compressed rows. Row i has the entries from offsets[i] up to offsets[i + 1], in any order.</summary>
    public SparseMatrix FromCsr<T>(long rows, long columns, ReadOnlySpan<int> offsets, ReadOnlySpan<int> columnIndices, ReadOnlySpan<T> values)
        where T : unmanaged => Build(SparseApi.FromCsr, rows, columns, offsets, columnIndices, values);

    /// <summary>Makes a matrix from compressed rows with 64-bit indices.</summary>
    public SparseMatrix FromCsr<T>(long rows, long columns, ReadOnlySpan<long> offsets, ReadOnlySpan<long> columnIndices, ReadOnlySpan<T> values)
        where T : unmanaged => Build(SparseApi.FromCsr, rows, columns, offsets, columnIndices, values);

    /// <summary>Makes a matrix from coordinates, in any order.</summary>
    public SparseMatrix FromCoo<T>(long rows, long columns, ReadOnlySpan<int> rowIndices, ReadOnlySpan<int> columnIndices, ReadOnlySpan<T> values)
        where T : unmanaged => Build(SparseApi.FromCoo, rows, columns, rowIndices, columnIndices, values);

    /// <summary>Makes a matrix from coordinates with 64-bit indices.</summary>
    public SparseMatrix FromCoo<T>(long rows, long columns, ReadOnlySpan<long> rowIndices, ReadOnlySpan<long> columnIndices, ReadOnlySpan<T> values)
        where T : unmanaged => Build(SparseApi.FromCoo, rows, columns, rowIndices, columnIndices, values);

    /// <summary>Waits for a norm.</summary>
    public double Norm(SparseMatrix a, NormKind kind) => Get<double>((out norm) => SparseApi.Norm(on.StreamHandle, a.Handle, (int)kind, out norm));

    /// <summary>Leaves the norm in a real one-element array of the same precision, and does not wait.</summary>
    public void Norm(SparseMatrix a, NormKind kind, DeviceArray result) =>
        Check(SparseApi.NormInto(on.StreamHandle, a.Handle, (int)kind, result.Handle), on, a, result);

    /// <summary>The norm, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<double> NormAsync(SparseMatrix a, NormKind kind, CancellationToken cancellation = default) =>
        Tasks.Of(callback => SparseApi.NormAsync(on.StreamHandle, a.Handle, (int)kind, callback), norm => norm.Real, cancellation);

    /// <summary>Makes the dense form, within the context's memory budget. T is the matrix's own type.</summary>
    public DeviceArray<T> ToDense<T>(SparseMatrix a) where T : unmanaged => (int)a.Type == Element<T>.Code
        ? on.NewArray<T>((out dense) => SparseApi.ToDense(on.StreamHandle, a.Handle, out dense))
        : throw new ArgumentException($"the matrix is {a.Type}, not {(ElementType)Element<T>.Code}", nameof(a));

    /// <summary>Writes the dense form to an array of the matrix's shape and type.</summary>
    public void ToDense(SparseMatrix a, DeviceArray dense) => Check(SparseApi.ToDenseInto(on.StreamHandle, a.Handle, dense.Handle), on, a, dense);

    /// <summary>Makes the product of the matrix a and the vector x.</summary>
    public DeviceArray<T> Multiply<T>(SparseMatrix a, DeviceArray<T> x) where T : unmanaged =>
        on.NewArray<T>((out y) => SparseApi.Multiply(on.StreamHandle, a.Handle, x.Handle, out y));

    /// <summary>Sets y to alpha a x + beta y. With a beta of zero, what y held is not read.</summary>
    public void Multiply<T>(T alpha, SparseMatrix a, DeviceArray<T> x, T beta, DeviceArray<T> y) where T : unmanaged =>
        Check(SparseApi.MultiplyInto(on.StreamHandle, Element<T>.ToScalar(alpha), a.Handle, x.Handle, Element<T>.ToScalar(beta), y.Handle), on, a, x, y);

    /// <summary>The same, with each scalar a one-element array that is read when the work runs.</summary>
    public void Multiply<T>(DeviceArray<T> alpha, SparseMatrix a, DeviceArray<T> x, DeviceArray<T> beta, DeviceArray<T> y) where T : unmanaged
    {
        Check(SparseApi.MultiplyInto(on.StreamHandle, alpha.AsScalar, a.Handle, x.Handle, beta.AsScalar, y.Handle), on, a, x, y);
        GC.KeepAlive(alpha);
        GC.KeepAlive(beta);
    }

    private unsafe SparseMatrix Build<TIndex, T>(Builder builder, long rows, long columns, ReadOnlySpan<TIndex> rowPart,
        ReadOnlySpan<TIndex> columnIndices, ReadOnlySpan<T> values)
        where TIndex : unmanaged
        where T : unmanaged
    {
        fixed (void* first = rowPart, second = columnIndices, third = values)
        {
            (nint At, nuint Bytes) r = ((nint)first, BytesOf<TIndex>(rowPart.Length));
            (nint At, nuint Bytes) c = ((nint)second, BytesOf<TIndex>(columnIndices.Length));
            (nint At, nuint Bytes) v = ((nint)third, BytesOf<T>(values.Length));
            nint made = Create((out matrix) => builder(
                on.StreamHandle, rows, columns, Element<TIndex>.Code, r.At, r.Bytes, c.At, c.Bytes, Element<T>.Code, v.At, v.Bytes, out matrix));
            return new SparseMatrix(made, on.Context);
        }
    }
}
