namespace Culvert;

/// <summary>A normalised batch, and the statistics that its backward pass needs.</summary>
/// <param name="Y">The output.</param>
/// <param name="Mean">The batch's mean in each channel.</param>
/// <param name="Variance">The batch's biased variance in each channel.</param>
public sealed record BatchNormResult<T, TChannel>(DeviceArray<T> Y, DeviceArray<TChannel> Mean, DeviceArray<TChannel> Variance) : IDisposable
    where T : unmanaged
    where TChannel : unmanaged
{
    /// <summary>Closes its arrays.</summary>
    public void Dispose()
    {
        Y.Dispose();
        Mean.Dispose();
        Variance.Dispose();
    }
}
