using System.Runtime.InteropServices;
using Culvert.Flat;

namespace Culvert;

/// <summary>Something that holds native resources. One that is forgotten is closed when it is garbage collected.</summary>
public abstract class DeviceResource : IDisposable
{
    private readonly Closer closer;

    private protected DeviceResource(nint handle, DeviceResource? owner)
    {
        Handle = handle;
        closer = new Closer(handle) { Owner = owner };
        if (owner is DeviceContext { Owner: not null })
        {
            Reaper.Watch(closer);
        }
        CallSites.Note(handle);
        Reaper.CollectIfDue(handle);
    }

    /// <summary>A second face of one native object, which closes when either is disposed or both are forgotten.</summary>
    private protected DeviceResource(DeviceResource same)
    {
        Handle = same.Handle;
        closer = same.closer;
    }

    /// <summary>Its handle in the flat layer, valid while this object is open and reachable.</summary>
    public nint Handle { get; }

    /// <summary>The context that owns it.</summary>
    public DeviceContext Context => this as DeviceContext ?? Owner!.Context;

    /// <summary>Whether neither it nor its owner has been disposed.</summary>
    public bool IsOpen
    {
        get
        {
            bool open = RuntimeApi.IsOpen(Handle);
            GC.KeepAlive(this);
            return open;
        }
    }

    /// <summary>Closing the owner would close this too, so the owner stays reachable for as long as this is.</summary>
    internal DeviceResource? Owner
    {
        get => closer.Owner;
        set => closer.Owner = value;
    }

    /// <summary>Closes it and all that it owns, without waiting for queued work. It may be repeated, and never throws.</summary>
    public void Dispose()
    {
        Release();
        if (this is DeviceContext)
        {
            Reaper.DropClosed();
        }
        GC.SuppressFinalize(this);
    }

    private protected virtual void Release() => closer.Dispose();

    private sealed class Closer : SafeHandle
    {
        internal Closer(nint value) : base(0, true) => SetHandle(value);

        public override bool IsInvalid => handle == 0;

        internal DeviceResource? Owner { get; set; }

        protected override bool ReleaseHandle()
        {
            RuntimeApi.Discard(handle);
            return true;
        }
    }
}
