using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public sealed partial class Dnn
{
    /// <summary>Makes the maximum or the mean of each window of x. The window has an extent for each spatial axis, or one for all.</summary>
    public DeviceArray<T> Pooling<T>(PoolingKind kind, DeviceArray<T> x, long[] window, PoolingOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return on.NewArray<T>((out made) => DnnApi.Pooling(on.StreamHandle, (int)kind, x.Handle, window, settings.Handle, out made));
    }

    /// <summary>Writes a pooling to a given array.</summary>
    public void Pooling<T>(PoolingKind kind, DeviceArray<T> x, ReadOnlySpan<long> window, DeviceArray<T> y, PoolingOptions? options = null)
        where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(DnnApi.PoolingInto(on.StreamHandle, (int)kind, x.Handle, window, settings.Handle, y.Handle), on, x, y);
    }

    /// <summary>Makes the gradient of a pooling by its input.</summary>
    public DeviceArray<T> PoolingBackward<T>(PoolingKind kind, DeviceArray<T> x, long[] window, DeviceArray<T> dy,
        PoolingOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        return on.NewArray<T>((out made) => DnnApi.PoolingBackward(on.StreamHandle, (int)kind, x.Handle, window, dy.Handle, settings.Handle,
            out made));
    }

    /// <summary>Writes the gradient of a pooling to a given array.</summary>
    public void PoolingBackward<T>(PoolingKind kind, DeviceArray<T> x, ReadOnlySpan<long> window, DeviceArray<T> dy, DeviceArray<T> dx,
        PoolingOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        Check(DnnApi.PoolingBackwardInto(on.StreamHandle, (int)kind, x.Handle, window, dy.Handle, settings.Handle, dx.Handle), on, x, dy, dx);
    }

    /// <summary>The shape of a pooling's output. A window that would not fit whole is left out.</summary>
    public static long[] PoolingShape(ReadOnlySpan<long> shape, ReadOnlySpan<long> window, PoolingOptions? options = null)
    {
        using NativeOptions settings = options?.ToNative() ?? default;
        long[] extents = new long[shape.Length];
        Check(DnnApi.PoolingShape(shape, window, settings.Handle, extents));
        return extents;
    }

    /// <summary>Makes the maximum of each of the windows that tile x.</summary>
    public DeviceArray<T> MaxPool<T>(DeviceArray<T> x, params long[] window) where T : unmanaged => Pooling(PoolingKind.Max, x, window);

    /// <summary>Makes the mean of each of the windows that tile x.</summary>
    public DeviceArray<T> AveragePool<T>(DeviceArray<T> x, params long[] window) where T : unmanaged => Pooling(PoolingKind.Average, x, window);
}
