namespace Culvert;

/// <summary>An m×n matrix as q r, where k is the smaller of m and n.</summary>
/// <param name="Q">The orthonormal columns: m×k, or in full m×m.</param>
/// <param name="R">The upper triangular factor: k×n, or in full m×n.</param>
public sealed record QrFactors<T>(DeviceArray<T> Q, DeviceArray<T> R) : IDisposable where T : unmanaged
{
    /// <summary>Closes its arrays.</summary>
    public void Dispose()
    {
        Q.Dispose();
        R.Dispose();
    }
}
