namespace Culvert;

/// <summary>The largest or smallest elements along an axis.</summary>
/// <param name="Values">The elements, in order.</param>
/// <param name="Indices">Their places along the axis.</param>
public sealed record TopK<T>(DeviceArray<T> Values, DeviceArray<long> Indices) : IDisposable where T : unmanaged
{
    /// <summary>Closes its arrays.</summary>
    public void Dispose()
    {
        Values.Dispose();
        Indices.Dispose();
    }
}
