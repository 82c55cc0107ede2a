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
        nuint columnBytes, int valueType, nint values, nuint valueBytes, nint options, out nint matrix);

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

    /// <summary>Makes a matrix of the elements of a dense one that are not zero, and waits.</summary>
    public SparseMatrix FromDense(DeviceArray dense) => NewMatrix((out matrix) => SparseApi.FromDense(on.StreamHandle, dense.Handle, out matrix));

    /// <summary>
    /// Gives a matrix new values on the same pattern, and does not wait or check them. They are in the order of the values
    /// that it was made from, duplicates included. For a matrix from a file or an operation, that is the order of its
    /// compressed rows.
    /// </summary>
    public void SetValues(DeviceArray values, SparseMatrix matrix) =>
        Check(SparseApi.SetValues(on.StreamHandle, values.Handle, matrix.Handle), on, values, matrix);

    /// <summary>Gives a matrix new values on the same pattern, from host data, which must be finite.</summary>
    public unsafe void SetValues<T>(ReadOnlySpan<T> values, SparseMatrix matrix) where T : unmanaged
    {
        fixed (T* host = values)
        {
            Check(SparseApi.UploadValues(on.StreamHandle, Element<T>.Code, (nint)host, BytesOf<T>(values.Length), matrix.Handle), on, matrix);
        }
    }

    /// <summary>Waits for a norm.</summary>
    public double Norm(SparseMatrix a, NormKind kind) => Get<double>((out norm) => SparseApi.Norm(on.StreamHandle, a.Handle, (int)kind, out norm));

    /// <summary>Leaves the norm in a real one-element array of the same precision, and does not wait.</summary>
    public void Norm(SparseMatrix a, NormKind kind, DeviceArray result) =>
        Check(SparseApi.NormInto(on.StreamHandle, a.Handle, (int)kind, result.Handle), on, a, result);

    /// <summary>The norm, blocking no thread. Cancelling abandons only the wait.</summary>
    public Task<double> NormAsync(SparseMatrix a, NormKind kind, CancellationToken cancellationToken = default) =>
        Tasks.Of(callback => SparseApi.NormAsync(on.StreamHandle, a.Handle, (int)kind, callback), norm => norm.Real, cancellationToken);

    /// <summary>Makes the dense form, within the context's memory budget. T is the matrix's own type.</summary>
    public DeviceArray<T> ToDense<T>(SparseMatrix a) where T : unmanaged
    {
        Element<T>.Expect(a.Type, "the matrix");
        return on.NewArray<T>((out dense) => SparseApi.ToDense(on.StreamHandle, a.Handle, out dense));
    }

    /// <summary>Writes the dense form to an array of the matrix's shape and type.</summary>
    public void ToDense(SparseMatrix a, DeviceArray dense) => Check(SparseApi.ToDenseInto(on.StreamHandle, a.Handle, dense.Handle), on, a, dense);

    /// <summary>Makes copies of a matrix's compressed rows. T is the matrix's own type.</summary>
    public CsrArrays<T> ToCsr<T>(SparseMatrix a) where T : unmanaged
    {
        Element<T>.Expect(a.Type, "the matrix");
        nint columnIndices = 0, values = 0;
        DeviceArray<int> offsets = on.NewArray<int>((out made) => SparseApi.ToCsr(on.StreamHandle, a.Handle, out made, out columnIndices, out values));
        return new(offsets, on.Adopt<int>(columnIndices), on.Adopt<T>(values));
    }

    /// <summary>Writes a matrix's compressed rows to three vectors.</summary>
    public void ToCsr(SparseMatrix a, DeviceArray<int> offsets, DeviceArray<int> columnIndices, DeviceArray values) =>
        Check(SparseApi.ToCsrInto(on.StreamHandle, a.Handle, offsets.Handle, columnIndices.Handle, values.Handle),
            on, a, offsets, columnIndices, values);

    /// <summary>Makes copies of a matrix's coordinates. T is the matrix's own type.</summary>
    public CooArrays<T> ToCoo<T>(SparseMatrix a) where T : unmanaged
    {
        Element<T>.Expect(a.Type, "the matrix");
        nint columnIndices = 0, values = 0;
        DeviceArray<int> rowIndices = on.NewArray<int>((out made) => SparseApi.ToCoo(on.StreamHandle, a.Handle, out made, out columnIndices, out values));
        return new(rowIndices, on.Adopt<int>(columnIndices), on.Adopt<T>(values));
    }

    /// <summary>Writes a matrix's coordinates to three vectors.</summary>
    public void ToCoo(SparseMatrix a, DeviceArray<int> rowIndices, DeviceArray<int> columnIndices, DeviceArray values) =>
        Check(SparseApi.ToCooInto(on.StreamHandle, a.Handle, rowIndices.Handle, columnIndices.Handle, values.Handle),
            on, a, rowIndices, columnIndices, values);

    /// <summary>Makes a vector of the diagonal, with zero where the matrix has no entry. T is the matrix's own type.</summary>
    public DeviceArray<T> Diagonal<T>(SparseMatrix a) where T : unmanaged
    {
        Element<T>.Expect(a.Type, "the matrix");
        return on.NewArray<T>((out diagonal) => SparseApi.Diagonal(on.StreamHandle, a.Handle, out diagonal));
    }

    /// <summary>Writes the diagonal to a vector.</summary>
    public void Diagonal(SparseMatrix a, DeviceArray diagonal) =>
        Check(SparseApi.DiagonalInto(on.StreamHandle, a.Handle, diagonal.Handle), on, a, diagonal);

    /// <summary>Makes the product of a and x, which is a vector or a dense matrix.</summary>
    public DeviceArray<T> Multiply<T>(SparseMatrix a, DeviceArray<T> x) where T : unmanaged => Multiply(a, SparseForm.Plain, x);

    /// <summary>Makes the product of a form of a and x, which is a vector or a dense matrix.</summary>
    public DeviceArray<T> Multiply<T>(SparseMatrix a, SparseForm form, DeviceArray<T> x) where T : unmanaged =>
        on.NewArray<T>((out y) => SparseApi.Multiply(on.StreamHandle, a.Handle, (int)form, x.Handle, out y));

    /// <summary>Sets y to alpha a x + beta y. With a beta of zero, what y held is not read.</summary>
    public void Multiply<T>(T alpha, SparseMatrix a, DeviceArray<T> x, T beta, DeviceArray<T> y) where T : unmanaged =>
        Multiply(alpha, a, SparseForm.Plain, x, beta, y);

    /// <summary>Sets y to alpha a x + beta y, with each scalar a one-element array that is read when the work runs.</summary>
    public void Multiply<T>(DeviceArray<T> alpha, SparseMatrix a, DeviceArray<T> x, DeviceArray<T> beta, DeviceArray<T> y) where T : unmanaged =>
        Multiply(alpha, a, SparseForm.Plain, x, beta, y);

    /// <summary>Sets y to alpha a x + beta y, for a form of a.</summary>
    public void Multiply<T>(T alpha, SparseMatrix a, SparseForm form, DeviceArray<T> x, T beta, DeviceArray<T> y) where T : unmanaged =>
        Check(SparseApi.MultiplyInto(on.StreamHandle, Element<T>.ToScalar(alpha), a.Handle, (int)form, x.Handle, Element<T>.ToScalar(beta), y.Handle),
            on, a, x, y);

    /// <summary>Sets y to alpha a x + beta y, for a form of a, with device scalars.</summary>
    public void Multiply<T>(DeviceArray<T> alpha, SparseMatrix a, SparseForm form, DeviceArray<T> x, DeviceArray<T> beta, DeviceArray<T> y)
        where T : unmanaged => Check(SparseApi.MultiplyInto(on.StreamHandle, alpha.AsScalar, a.Handle, (int)form, x.Handle, beta.AsScalar, y.Handle),
            on, alpha, a, x, beta, y);

    /// <summary>Makes the product of two sparse matrices, and waits. An entry that cancels to zero stays in the pattern.</summary>
    public SparseMatrix Multiply(SparseMatrix a, SparseMatrix b) =>
        NewMatrix((out c) => SparseApi.MultiplySparse(on.StreamHandle, a.Handle, b.Handle, out c));

    /// <summary>Makes a + b, whose pattern is the union of theirs, and waits.</summary>
    public SparseMatrix Add(SparseMatrix a, SparseMatrix b) => Add(1.0, a, 1.0, b);

    /// <summary>Makes alpha a + beta b, and waits.</summary>
    public SparseMatrix Add<T>(T alpha, SparseMatrix a, T beta, SparseMatrix b) where T : unmanaged =>
        NewMatrix((out c) => SparseApi.Add(on.StreamHandle, Element<T>.ToScalar(alpha), a.Handle, Element<T>.ToScalar(beta), b.Handle, out c));

    /// <summary>Makes alpha a + beta b, with device scalars.</summary>
    public SparseMatrix Add<T>(DeviceArray<T> alpha, SparseMatrix a, DeviceArray<T> beta, SparseMatrix b) where T : unmanaged =>
        NewMatrix((out c) => SparseApi.Add(on.StreamHandle, alpha.AsScalar, a.Handle, beta.AsScalar, b.Handle, out c));

    /// <summary>Makes the transpose, as a matrix of its own, and waits.</summary>
    public SparseMatrix Transpose(SparseMatrix a) => NewMatrix((out made) => SparseApi.Transpose(on.StreamHandle, a.Handle, out made));

    /// <summary>Makes the conjugate transpose, as a matrix of its own, and waits.</summary>
    public SparseMatrix Adjoint(SparseMatrix a) => NewMatrix((out made) => SparseApi.Adjoint(on.StreamHandle, a.Handle, out made));

    /// <summary>
    /// Makes the solution of T x = b, where T is one triangle of a, and b is a vector or a matrix. It waits, and throws
    /// <see cref="SingularException"/> for a zero or a missing entry on the diagonal.
    /// </summary>
    public DeviceArray<T> SolveTriangular<T>(Triangle triangle, SparseMatrix a, DeviceArray<T> b) where T : unmanaged =>
        SolveTriangular(triangle, a, SparseForm.Plain, b);

    /// <summary>Makes the solution of T x = b, where T is a form of one triangle of a, and b is a vector or a matrix.</summary>
    public DeviceArray<T> SolveTriangular<T>(Triangle triangle, SparseMatrix a, SparseForm form, DeviceArray<T> b) where T : unmanaged =>
        on.NewArray<T>((out x) => SparseApi.SolveTriangular(on.StreamHandle, (int)triangle, a.Handle, (int)form, b.Handle, 0, out x));

    /// <summary>Writes the solution of T x = b to x, which may be b itself.</summary>
    public void SolveTriangular<T>(Triangle triangle, SparseMatrix a, DeviceArray<T> b, DeviceArray<T> x) where T : unmanaged =>
        SolveTriangular(triangle, a, SparseForm.Plain, b, x);

    /// <summary>Writes the solution of T x = b, where T is a form of the triangle, to x, which may be b itself.</summary>
    public void SolveTriangular<T>(Triangle triangle, SparseMatrix a, SparseForm form, DeviceArray<T> b, DeviceArray<T> x) where T : unmanaged =>
        Check(SparseApi.SolveTriangularInto(on.StreamHandle, (int)triangle, a.Handle, (int)form, b.Handle, 0, x.Handle), on, a, b, x);

    private SparseMatrix NewMatrix(Query<nint> call) => new(Create(call), on.Context);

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
            return NewMatrix((out matrix) => builder(
                on.StreamHandle, rows, columns, Element<TIndex>.Code, r.At, r.Bytes, c.At, c.Bytes, Element<T>.Code, v.At, v.Bytes, 0, out matrix));
        }
    }
}
