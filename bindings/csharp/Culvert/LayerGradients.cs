namespace Culvert;

/// <summary>The gradients of a loss by a convolution's or a linear layer's inputs.</summary>
/// <param name="Dx">By its input.</param>
/// <param name="Dweights">By its weights.</param>
/// <param name="Dbias">By its bias.</param>
public sealed record LayerGradients<T>(DeviceArray<T> Dx, DeviceArray<T> Dweights, DeviceArray<T> Dbias) : IDisposable
    where T : unmanaged
{
    /// <summary>Closes its arrays.</summary>
    public void Dispose()
    {
        Dx.Dispose();
        Dweights.Dispose();
        Dbias.Dispose();
    }
}
