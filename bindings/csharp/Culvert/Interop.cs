using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>
/// Shares memory with another library that works on this stream, with no copy. Culvert's later uses of the memory come
/// after whatever has been queued here by then. Once Culvert has written to the memory, exchange it again before using
/// it outside. Nothing can check that an address is what it claims to be.
/// </summary>
public sealed class Interop
{
    private readonly DeviceStream on;

    internal Interop(DeviceStream on) => this.on = on;

    /// <summary>The stream's <c>cudaStream_t</c>, valid while it is open. On the CPU it is 0.</summary>
    public nint NativeStream => Get<nint>((out native) => RuntimeApi.StreamNative(on.StreamHandle, out native));

    /// <summary>The device address of an array's first element, valid while the array is open and reachable.</summary>
    public nint Address(DeviceArray array) => Get<nint>((out address) => RuntimeApi.ArrayAddress(on.StreamHandle, array.Handle, out address));

    /// <summary>
    /// Makes a row-major array over the caller's memory, which Culvert never frees. whenDone runs on a thread of
    /// Culvert's once the array is disposed and its work is done.
    /// </summary>
    public DeviceArray<T> Wrap<T>(nint address, long bytes, Action? whenDone, params long[] shape) where T : unmanaged =>
        on.NewArray<T>((out array) => RuntimeApi.ArrayWrap(on.StreamHandle, address, bytes, Element<T>.Code, shape, 0, Callback(whenDone), out array));

    /// <summary>The address of a <c>DLManagedTensorVersioned</c>, which keeps the memory alive until its deleter is called.</summary>
    public nint ToDlpack(DeviceArray array) => Get<nint>((out tensor) => RuntimeApi.ArrayToDlpack(on.StreamHandle, array.Handle, out tensor));

    /// <summary>
    /// Makes an array over a <c>DLManagedTensorVersioned</c>, whose deleter Culvert then calls once it is done. Cast it
    /// to the <see cref="DeviceArray{T}"/> of the tensor's type.
    /// </summary>
    public DeviceArray FromDlpack(nint tensor) =>
        DeviceArray.OfItsOwnType(Create((out array) => RuntimeApi.ArrayFromDlpack(on.StreamHandle, tensor, out array)), on.Context);

    internal static Action<int>? Callback(Action? action) => action is null ? null : _ => action();
}
