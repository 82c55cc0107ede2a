namespace Culvert;

/// <summary>Copies of a sparse matrix's coordinates, in the order of its compressed rows.</summary>
/// <param name="RowIndices">The int32 rows.</param>
/// <param name="ColumnIndices">The int32 columns.</param>
/// <param name="Values">The values.</param>
public sealed record CooArrays<T>(DeviceArray<int> RowIndices, DeviceArray<int> ColumnIndices, DeviceArray<T> Values) : IDisposable where T : unmanaged
{
    /// <summary>Closes its arrays.</summary>
    public void Dispose()
    {
        RowIndices.Dispose();
        ColumnIndices.Dispose();
        Values.Dispose();
    }
}
