namespace Culvert;

/// <summary>Some eigenvalues of a x = λ mass x, with their vectors.</summary>
/// <param name="Values">The values, from the least up.</param>
/// <param name="Vectors">One vector in each column, orthonormal in the inner product of the mass.</param>
/// <param name="Residuals">The true ‖a x − λ mass x‖ of each.</param>
/// <param name="Steps">The steps that were taken.</param>
public sealed record Eigenpairs<T, TReal>(DeviceArray<TReal> Values, DeviceArray<T> Vectors, DeviceArray<TReal> Residuals, long Steps)
    : IDisposable, IHoldsArrays where T : unmanaged where TReal : unmanaged
{
    DeviceArray[] IHoldsArrays.Arrays => [Values, Vectors, Residuals];

    /// <summary>Closes its arrays.</summary>
    public void Dispose()
    {
        Values.Dispose();
        Vectors.Dispose();
        Residuals.Dispose();
    }
}
