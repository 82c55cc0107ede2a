namespace Culvert;

/// <summary>The smallest x among those that minimise the length of a x − b.</summary>
public sealed record LeastSquares<T> : IDisposable, IHoldsArrays where T : unmanaged
{
    internal LeastSquares(DeviceArray<T> x, long rank) =>
        (X, Rank) = (x, rank);

    /// <summary>The solution.</summary>
    public DeviceArray<T> X { get; }

    /// <summary>The matrix's rank.</summary>
    public long Rank { get; }

    DeviceArray[] IHoldsArrays.Arrays => [X];

    /// <summary>Closes X.</summary>
    public void Dispose() => X.Dispose();
}
