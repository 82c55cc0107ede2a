namespace Culvert.Cuda;

/// <summary>
/// Shares memory and streams between Culvert's objects and raw calls, with no copy. Culvert works in each device's
/// primary context, as the runtime does. The rules of <see cref="Interop"/> hold.
/// </summary>
public static class CudaBridge
{
    /// <summary>A stream's native handle, valid while it is open. It converts to a <see cref="CUstream"/>.</summary>
    public static cudaStream_t Stream(DeviceStream stream) => new(OnCuda(stream).Interop.NativeStream);

    /// <summary>The address of an array's first element, ready for raw work on a stream. It is valid while the array is open and reachable.</summary>
    public static CUdeviceptr Address(DeviceStream stream, DeviceArray array) => new(OnCuda(stream).Interop.Address(array));

    /// <summary>
    /// A row-major array over raw memory, which work on the stream may still be writing. Culvert never frees the memory,
    /// which must outlive the array and its work.
    /// </summary>
    public static DeviceArray<T> Wrap<T>(DeviceStream stream, CUdeviceptr address, params long[] shape) where T : unmanaged =>
        OnCuda(stream).Interop.Wrap<T>(address.Value, long.MaxValue, null, shape);

    /// <summary>A stream of a context that queues its work on a raw one, which must outlive it.</summary>
    public static DeviceStream Wrap(DeviceContext context, cudaStream_t stream) => OnCuda(context).WrapStream(stream.Value);

    private static T OnCuda<T>(T stream) where T : DeviceStream =>
        stream.Device.Backend == "cuda" ? stream : throw new ArgumentException($"the stream is on {stream.Device}, but raw calls need cuda", nameof(stream));
}
