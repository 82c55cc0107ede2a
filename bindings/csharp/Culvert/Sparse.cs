using Culvert.Flat;
using static Culvert.Calls;
using static Culvert.DeviceStream;

namespace Culvert;

/// <summary>Sparse matrices on one stream. Indices start at 0, duplicates are added, and values must be finite.</summary>
public sealed partial class Sparse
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

    /// <summary>Gives a matrix new values on the same pattern, from host data, which must be finite.</summary>
    public unsafe void SetValues<T>(ReadOnlySpan<T> values, SparseMatrix matrix) where T : unmanaged
    {
        fixed (T* host = values)
        {
            Check(SparseApi.UploadValues(on.StreamHandle, Element<T>.Code, (nint)host, BytesOf<T>(values.Length), matrix.Handle), on, matrix);
        }
    }

    /// <summary>Makes a + b, whose pattern is the union of theirs, and waits.</summary>
    public SparseMatrix Add(SparseMatrix a, SparseMatrix b) => Add(1.0, a, 1.0, b);

    /// <summary>
    /// Makes one matrix of a grid of others, and waits. A null block is all zeros, and each row and column of the grid needs one that is
    /// not null, to give its size.
    /// </summary>
    public SparseMatrix FromBlocks(SparseMatrix?[][] grid)
    {
        int width = grid.Length > 0 ? grid[0].Length : 0;
        if (grid.Any(row => row.Length != width))
        {
            throw new ArgumentException("the rows of the grid differ in length; give null for a block of zeros", nameof(grid));
        }
        nint[] blocks = [.. grid.SelectMany(row => row).Select(block => block?.Handle ?? 0)];
        nint made = Create((out matrix) => SparseApi.FromBlocks(on.StreamHandle, blocks, width, out matrix));
        GC.KeepAlive(grid);
        return new(made, on.Context);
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
                on.StreamHandle, rows, columns, Element<TIndex>.Code, r.At, r.Bytes, c.At, c.Bytes, Element<T>.Code, v.At, v.Bytes, 0, out matrix));
            return new(made, on.Context);
        }
    }
}
