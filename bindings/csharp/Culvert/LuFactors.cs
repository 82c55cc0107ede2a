namespace Culvert;

/// <summary>The LU factors of an m×n matrix, where k is the smaller of m and n.</summary>
/// <param name="P">The int64 row numbers: row p[i] of the matrix is row i of l u.</param>
/// <param name="L">The m×k lower triangular factor, with a diagonal of ones.</param>
/// <param name="U">The k×n upper triangular factor.</param>
public sealed record LuFactors<T>(DeviceArray<long> P, DeviceArray<T> L, DeviceArray<T> U) : IDisposable where T : unmanaged
{
    /// <summary>Closes its arrays.</summary>
    public void Dispose()
    {
        P.Dispose();
        L.Dispose();
        U.Dispose();
    }
}
