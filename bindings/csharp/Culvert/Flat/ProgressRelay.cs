using System.Runtime.ExceptionServices;

namespace Culvert.Flat;

/// <summary>Calls a progress callback. An exception cannot cross native code, so it cancels the work, and is held until the call ends.</summary>
internal sealed class ProgressRelay(ProgressCallback callback)
{
    private ExceptionDispatchInfo? thrown;

    internal static ProgressRelay? Of(ProgressCallback? callback) => callback is null ? null : new(callback);

    internal bool Proceed(long steps, double residual)
    {
        try
        {
            return callback(steps, residual);
        }
        catch (Exception failure)
        {
            thrown = ExceptionDispatchInfo.Capture(failure);
            return false;
        }
    }

    internal void Rethrow() => thrown?.Throw();
}
