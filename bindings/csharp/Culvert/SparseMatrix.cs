using Culvert.Flat;

namespace Culvert;

/// <summary>A sparse matrix on a device. <see cref="Sparse"/> makes and uses it.</summary>
public sealed class SparseMatrix : DeviceResource
{
    internal SparseMatrix(nint handle, DeviceContext owner) : base(handle, owner) { }

    /// <summary>Its device.</summary>
    public Device Device => Device.From((out device) => SparseApi.Device(Handle, out device));

    /// <summary>The type of its values.</summary>
    public ElementType Type => (ElementType)Property(SparseApi.CULVERT_SPARSE_TYPE);

    /// <summary>The number of rows.</summary>
    public long Rows => Property(SparseApi.CULVERT_SPARSE_ROWS);

    /// <summary>The number of columns.</summary>
    public long Columns => Property(SparseApi.CULVERT_SPARSE_COLUMNS);

    /// <summary>The number of stored positions, explicit zeros among them.</summary>
    public long Entries => Property(SparseApi.CULVERT_SPARSE_ENTRIES);

    /// <summary>The number of values that it was made from, duplicates among them: as many as new values must number.</summary>
    public long GivenEntries => Property(SparseApi.CULVERT_SPARSE_GIVEN_ENTRIES);

    private long Property(int key) => Calls.Get<long>((out value) => SparseApi.Integer(Handle, key, out value));
}
