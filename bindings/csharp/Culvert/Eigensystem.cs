namespace Culvert;

/// <summary>The eigenvalues and eigenvectors of a symmetric or Hermitian matrix.</summary>
/// <param name="Values">The eigenvalues, real and rising.</param>
/// <param name="Vectors">The orthonormal eigenvectors, one in each column.</param>
public sealed record Eigensystem<T, TReal>(DeviceArray<TReal> Values, DeviceArray<T> Vectors) : IDisposable
    where T : unmanaged
    where TReal : unmanaged
{
    /// <summary>Closes its arrays.</summary>
    public void Dispose()
    {
        Values.Dispose();
        Vectors.Dispose();
    }
}
