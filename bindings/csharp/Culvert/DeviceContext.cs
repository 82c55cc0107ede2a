using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>
/// The owner of what is made through it: disposing it closes them all. It is also a stream, and is cheap enough to
/// open for each request.
/// </summary>
public sealed class DeviceContext : DeviceStream
{
    internal DeviceContext(nint handle, DeviceContext? parent)
        : base(handle, Get<nint>((out stream) => RuntimeApi.ContextStream(handle, out stream)), parent) =>
        DeviceHandle = parent?.DeviceHandle ?? Get<nint>((out device) => RuntimeApi.ContextDevice(handle, out device));

    internal nint DeviceHandle { get; }

    /// <summary>
    /// The most bytes that one matrix or one factorization may need. It starts as <c>CULVERT_MEMORY_BUDGET</c>, or three
    /// quarters of the memory.
    /// </summary>
    public long MemoryBudget
    {
        get => Get<long>((out bytes) => RuntimeApi.ContextMemoryBudget(Handle, out bytes));
        set => Check(RuntimeApi.ContextSetMemoryBudget(Handle, value), this);
    }

    /// <summary>The bytes that were allocated through it and its scopes, and have not been freed.</summary>
    public long MemoryUsed => Get<long>((out bytes) => RuntimeApi.ContextMemoryUsed(Handle, out bytes));

    /// <summary>
    /// Its own limit on those bytes, which starts as <see cref="long.MaxValue"/>. An allocation that would pass it throws
    /// <see cref="DeviceOutOfMemoryException"/>.
    /// </summary>
    public long MemoryLimit
    {
        get => Get<long>((out bytes) => RuntimeApi.ContextMemoryLimit(Handle, out bytes));
        set => Check(RuntimeApi.ContextSetMemoryLimit(Handle, value), this);
    }

    /// <summary>Opens a profile of the calls that start, until it is disposed, on any of this context's streams and scopes.</summary>
    public DeviceProfile Profile() => new(Create((out profile) => RuntimeApi.ProfileOpen(Handle, out profile)), this);

    /// <summary>
    /// Opens a watch on the long work that starts, until it is disposed, on any of this context's streams and scopes. The token cancels it.
    /// </summary>
    public DeviceWatch Watch(CancellationToken cancellationToken = default) => Watch(null, cancellationToken);

    /// <summary>The same, with a listener that gets a report ten times a second while there is such work, and none once the watch is disposed.</summary>
    public DeviceWatch Watch(IProgress<WorkProgress>? listener, CancellationToken cancellationToken = default) =>
        new(Create((out watch) => RuntimeApi.WatchOpen(Handle, out watch)), this, listener, cancellationToken);

    /// <summary>Opens a context on a device, by default <see cref="Device.Current"/>: the best GPU, or the CPU.</summary>
    public static DeviceContext Open(Device? device = null) =>
        new(Create((out context) => RuntimeApi.ContextOpen((device ?? Device.Current).Handle, out context)), null);

    /// <summary>Makes another stream.</summary>
    public DeviceStream CreateStream()
    {
        nint made = Create((out stream) => RuntimeApi.StreamCreate(Handle, 0, out stream));
        return new DeviceStream(made, made, this);
    }

    /// <summary>
    /// Makes a stream that works on the caller's <c>cudaStream_t</c>, where 0 is the legacy default stream. whenDone runs
    /// on a thread of Culvert's once it has let go.
    /// </summary>
    public DeviceStream WrapStream(nint nativeStream, Action? whenDone = null)
    {
        nint made = Create((out stream) => RuntimeApi.StreamWrap(Handle, nativeStream, Interop.Callback(whenDone), out stream));
        return new DeviceStream(made, made, this);
    }

    /// <summary>In a scope, hands an object to the parent context, so that it outlives the scope. A view takes its array along.</summary>
    public T Keep<T>(T resource) where T : DeviceResource
    {
        Check(RuntimeApi.ContextKeep(Handle, resource.Handle), this, resource);
        if (resource is DeviceArray view && view.TiedTo == this)
        {
            view.TiedTo = Owner;
        }
        DeviceResource moved = resource.Owner is DeviceArray viewed ? viewed : resource;
        if (moved.Owner == this)
        {
            moved.Owner = Owner;
        }
        return resource;
    }

    /// <summary>The number of open objects of a kind that it owns.</summary>
    public long Count(ResourceKind kind = ResourceKind.Any) => Get<long>((out count) => RuntimeApi.ContextCount(Handle, (int)kind, out count));

    /// <summary>
    /// Describes each open object that it owns, oldest first. While <see cref="CulvertSettings.KeepsCallSites"/> is on, it describes the
    /// call sites instead, with the one that holds the most first, and includes its scopes.
    /// </summary>
    public IReadOnlyList<string> DescribeLive() =>
        Get<string>((out text) => RuntimeApi.ContextDescribeLive(Handle, out text)).Split('\n', StringSplitOptions.RemoveEmptyEntries);

    /// <summary>Keeps an object out of this scope and those within it. Disposing the result, unless it is null, undoes that.</summary>
    internal DeviceResource? Rescue(DeviceResource resource)
    {
        if (resource == this || !resource.IsOpen)
        {
            return null;
        }
        if (resource is not DeviceArray and { Owner: not (null or DeviceContext) and var program })
        {
            return Rescue(program);
        }
        DeviceResource whole = Encloses(resource.Context) && resource.Owner is DeviceArray viewed ? viewed : resource;
        DeviceResource? rescued = null;
        for (DeviceContext holder = HolderOf(resource); Encloses(holder); holder = HolderOf(resource))
        {
            _ = holder.Keep(resource);
            rescued = whole;
        }
        return rescued;
    }

    private DeviceContext HolderOf(DeviceResource resource) =>
        resource is DeviceArray { TiedTo: DeviceContext scope } && Encloses(scope) ? scope : resource.Context;

    private bool Encloses(DeviceResource? inner)
    {
        while (inner is not null && inner != this)
        {
            inner = inner.Owner;
        }
        return inner is not null;
    }
}
