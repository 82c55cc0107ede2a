namespace Culvert;

/// <summary>What an iterative solver converged to.</summary>
/// <param name="X">The solution.</param>
/// <param name="Steps">The steps that were taken.</param>
/// <param name="Residual">The true relative residual, ‖b − a x‖ / ‖b‖.</param>
public sealed record IterationResult<T>(DeviceArray<T> X, long Steps, double Residual) : IDisposable where T : unmanaged
{
    /// <summary>Closes X.</summary>
    public void Dispose() => X.Dispose();
}
