namespace Culvert;

/// <summary>An m×n matrix as u diag(s) vh, where k is the smaller of m and n.</summary>
/// <param name="U">The left singular vectors, one in each column: m×k, or in full m×m.</param>
/// <param name="S">The k singular values, real and falling.</param>
/// <param name="Vh">The conjugated right singular vectors, one in each row: k×n, or in full n×n.</param>
public sealed record Svd<T, TReal>(DeviceArray<T> U, DeviceArray<TReal> S, DeviceArray<T> Vh) : IDisposable
    where T : unmanaged
    where TReal : unmanaged
{
    /// <summary>Closes its arrays.</summary>
    public void Dispose()
    {
        U.Dispose();
        S.Dispose();
        Vh.Dispose();
    }
}
