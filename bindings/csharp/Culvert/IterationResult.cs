namespace Culvert;

/// <summary>What an iterative solver converged to.</summary>
public sealed record IterationResult<T> : IDisposable, IHoldsArrays where T : unmanaged
{
    private readonly bool ownsX;

    internal IterationResult(DeviceArray<T> x, long steps, double residual, bool ownsX) =>
        (X, Steps, Residual, this.ownsX) = (x, steps, residual, ownsX);

    /// <summary>The solution.</summary>
    public DeviceArray<T> X { get; }

    /// <summary>The steps that were taken.</summary>
    public long Steps { get; }

    /// <summary>The true relative residual, ‖b − a x‖ / ‖b‖.</summary>
    public double Residual { get; }

    DeviceArray[] IHoldsArrays.Arrays => [X];

    /// <summary>Closes X, if the solver made it.</summary>
    public void Dispose()
    {
        if (ownsX)
        {
            X.Dispose();
        }
    }
}
