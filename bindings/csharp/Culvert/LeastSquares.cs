namespace Culvert;

/// <summary>The smallest x among those that minimise the length of a x − b.</summary>
/// <param name="X">The solution.</param>
/// <param name="Rank">The matrix's rank.</param>
public sealed record LeastSquares<T>(DeviceArray<T> X, long Rank) : IDisposable where T : unmanaged
{
    /// <summary>Closes X.</summary>
    public void Dispose() => X.Dispose();
}
