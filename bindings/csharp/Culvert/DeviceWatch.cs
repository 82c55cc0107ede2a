using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>Follows a context's long work from another thread, and can stop it. <see cref="DeviceContext.Watch(CancellationToken)"/> opens one.</summary>
public sealed class DeviceWatch : DeviceResource
{
    private static readonly TimeSpan BetweenReports = TimeSpan.FromMilliseconds(100);

    private readonly object reporting = new();
    private readonly CancellationTokenRegistration registration;

    // The token and the timer hold the watch weakly, so that a forgotten one is still collected.
    internal DeviceWatch(nint handle, DeviceContext owner, IProgress<WorkProgress>? listener, CancellationToken token) : base(handle, owner)
    {
        var weak = new WeakReference<DeviceWatch>(this);
        registration = token.Register(() => WhileOpen(weak, watch => watch.Cancel()));
        if (listener is not null)
        {
            _ = Follow(weak, listener);
        }
    }

    /// <summary>What the work is doing now. It never waits.</summary>
    public WorkProgress Progress
    {
        get
        {
            Check(RuntimeApi.WatchRead(Handle, out int stage, out double fraction), this);
            return new((WorkStage)stage, fraction);
        }
    }

    /// <summary>
    /// Stops the work under way, and any that starts until this is disposed. Each such call throws with the status
    /// <see cref="ErrorStatus.Cancelled"/>, and leaves every object as it was.
    /// </summary>
    public void Cancel() => Check(RuntimeApi.WatchCancel(Handle), this);

    private protected override void Release()
    {
        _ = registration.Unregister();
        lock (reporting)
        {
            base.Release();
        }
    }

    private static async Task Follow(WeakReference<DeviceWatch> weak, IProgress<WorkProgress> listener)
    {
        do
        {
            await Task.Delay(BetweenReports).ConfigureAwait(false);
        }
        while (WhileOpen(weak, watch => watch.Report(listener)));
    }

    private static bool WhileOpen(WeakReference<DeviceWatch> weak, Action<DeviceWatch> use)
    {
        if (!weak.TryGetTarget(out DeviceWatch? watch))
        {
            return false;
        }
        try
        {
            use(watch);
            return true;
        }
        catch (CulvertException) when (!watch.IsOpen)
        {
            return false;
        }
    }

    private void Report(IProgress<WorkProgress> listener)
    {
        lock (reporting)
        {
            if (Progress is { Stage: not WorkStage.Idle } now)
            {
                listener.Report(now);
            }
        }
    }
}
