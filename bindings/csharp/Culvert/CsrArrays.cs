namespace Culvert;

/// <summary>Copies of a sparse matrix's compressed rows.</summary>
/// <param name="Offsets">The int32 positions at which the rows start, and then the number of entries.</param>
/// <param name="ColumnIndices">The int32 columns, which rise in each row.</param>
/// <param name="Values">The values.</param>
public sealed record CsrArrays<T>(DeviceArray<int> Offsets, DeviceArray<int> ColumnIndices, DeviceArray<T> Values) : IDisposable where T : unmanaged
{
    /// <summary>Closes its arrays.</summary>
    public void Dispose()
    {
        Offsets.Dispose();
        ColumnIndices.Dispose();
        Values.Dispose();
    }
}
