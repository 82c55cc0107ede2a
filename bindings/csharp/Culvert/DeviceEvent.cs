using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>A point in a stream. It happens when the work queued before it is done.</summary>
public sealed class DeviceEvent : DeviceResource
{
    internal DeviceEvent(nint handle, DeviceContext owner) : base(handle, owner) { }

    /// <summary>Whether it has happened.</summary>
    public bool IsDone => Get<bool>((out done) => RuntimeApi.EventIsDone(Handle, out done));

    /// <summary>Waits until it has happened.</summary>
    public void Synchronize() => Check(RuntimeApi.EventSynchronize(Handle), this);

    /// <summary>Completes once it has happened. No thread waits meanwhile.</summary>
    public Task Completion(CancellationToken cancellationToken = default) =>
        Tasks.Awaiting(callback => RuntimeApi.EventOnCompletion(Handle, callback), true, cancellationToken);

    /// <summary>Waits for both events, and gives the device's time between them.</summary>
    public TimeSpan ElapsedSince(DeviceEvent start) =>
        TimeSpan.FromSeconds(Get<double>((out seconds) => RuntimeApi.EventElapsed(start.Handle, Handle, out seconds)));
}
