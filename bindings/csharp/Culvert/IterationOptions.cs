namespace Culvert;

public sealed partial record IterationOptions
{
    internal IterationOptions Watching(bool isOnHost, CancellationToken cancellationToken) => this with
    {
        Progress = (steps, residual) => (Progress?.Invoke(steps, residual) ?? true) && !cancellationToken.IsCancellationRequested,
        ProgressSteps = ProgressSteps ?? (Progress is null && !isOnHost ? 32 : null),
    };
}
