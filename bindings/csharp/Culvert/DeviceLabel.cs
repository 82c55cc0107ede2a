namespace Culvert;

/// <summary>A name for the work that is queued on a stream until it is disposed. <see cref="DeviceStream.Label"/> opens one.</summary>
public sealed class DeviceLabel : DeviceResource
{
    internal DeviceLabel(nint handle, DeviceContext owner) : base(handle, owner) { }
}
