namespace Culvert;

/// <summary>The nearest matrix of a low rank, as u diag(s) vh.</summary>
/// <param name="U">The left singular vectors, in columns.</param>
/// <param name="S">The singular values, from the largest down.</param>
/// <param name="Vh">The conjugates of the right singular vectors, in rows.</param>
/// <param name="Residuals">The larger of the true ‖a v − s u‖ and ‖aᴴ u − s v‖ of each.</param>
/// <param name="Steps">The steps that were taken.</param>
public sealed record TruncatedSvd<T, TReal>(DeviceArray<T> U, DeviceArray<TReal> S, DeviceArray<T> Vh, DeviceArray<TReal> Residuals, long Steps)
    : IDisposable, IHoldsArrays where T : unmanaged where TReal : unmanaged
{
    DeviceArray[] IHoldsArrays.Arrays => [U, S, Vh, Residuals];

    /// <summary>Closes its arrays.</summary>
    public void Dispose()
    {
        U.Dispose();
        S.Dispose();
        Vh.Dispose();
        Residuals.Dispose();
    }
}
