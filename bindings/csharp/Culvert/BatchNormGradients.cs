namespace Culvert;

/// <summary>The gradients of a loss by a batch normalisation's inputs.</summary>
/// <param name="Dx">By its input.</param>
/// <param name="Dscale">By its scale.</param>
/// <param name="Dshift">By its shift.</param>
public sealed record BatchNormGradients<T, TChannel>(DeviceArray<T> Dx, DeviceArray<TChannel> Dscale, DeviceArray<TChannel> Dshift) : IDisposable
    where T : unmanaged
    where TChannel : unmanaged
{
    /// <summary>Closes its arrays.</summary>
    public void Dispose()
    {
        Dx.Dispose();
        Dscale.Dispose();
        Dshift.Dispose();
    }
}
