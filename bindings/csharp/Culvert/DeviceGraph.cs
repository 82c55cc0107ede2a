namespace Culvert;

/// <summary>
/// Work that <see cref="DeviceStream.Record(Action)"/> has recorded, for <see cref="DeviceStream.Replay"/>. It keeps the memory
/// of every array that it uses, even a disposed one.
/// </summary>
public sealed class DeviceGraph : DeviceResource
{
    internal DeviceGraph(nint handle, DeviceContext owner) : base(handle, owner) { }
}
