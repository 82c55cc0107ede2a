using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

public sealed partial class ArrayMath
{
    /// <summary>
    /// Makes the slices of x along an axis that an integer array of any shape names. That shape takes the axis's place. It
    /// runs on cuda and cpu, as Arange, Cumsum and TopK do.
    /// </summary>
    public DeviceArray<T> Take<T>(DeviceArray<T> x, DeviceArray indices, int axis, MathOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = MathOptions.ToNative(options);
        return on.NewArray<T>((out y) => KernelApi.Take(on.StreamHandle, x.Handle, indices.Handle, axis, settings.Handle, out y));
    }

    /// <summary>Writes those slices to a given array.</summary>
    public void Take<T>(DeviceArray<T> x, DeviceArray indices, int axis, DeviceArray<T> y, MathOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = MathOptions.ToNative(options);
        Check(KernelApi.TakeInto(on.StreamHandle, x.Handle, indices.Handle, axis, settings.Handle, y.Handle), on, x, indices, y);
    }

    /// <summary>Makes the vector 0, 1, 2 and so on. Its elements round to a floating-point type, but must all fit.</summary>
    public DeviceArray<T> Arange<T>(long count) where T : unmanaged =>
        on.NewArray<T>((out y) => KernelApi.Arange(on.StreamHandle, Element<T>.Code, count, 0, out y));

    /// <summary>Numbers the elements of a given array of any shape in the same way, in row-major order.</summary>
    public void Arange(DeviceArray y) => Check(KernelApi.ArangeInto(on.StreamHandle, 0, y.Handle), on, y);

    /// <summary>Makes the running sums along an axis. T is a sum's type: 64 bits for integers, and float for 16-bit floats.</summary>
    public DeviceArray<T> Cumsum<T>(DeviceArray x, int axis) where T : unmanaged => DeviceStream.Initialized(
        on.NewArray<T>((out y) => KernelApi.Cumsum(on.StreamHandle, x.Handle, axis, 0, out y)),
        "a running sum of this array",
        (what, y) => Element<T>.Expect(y.Type, what));

    /// <summary>Writes the running sums to a given array of that type.</summary>
    public void Cumsum(DeviceArray x, int axis, DeviceArray y) => Check(KernelApi.CumsumInto(on.StreamHandle, x.Handle, axis, 0, y.Handle), on, x, y);

    /// <summary>
    /// Makes the k largest real elements along an axis, in order, and their indices. Of equal ones the first comes first,
    /// and NaN counts as the largest.
    /// </summary>
    public TopK<T> TopK<T>(DeviceArray<T> x, long k, int axis, MathOptions? options = null) where T : unmanaged
    {
        using NativeOptions settings = MathOptions.ToNative(options);
        nint indices = 0;
        DeviceArray<T> values = on.NewArray<T>((out made) => KernelApi.TopK(on.StreamHandle, x.Handle, k, axis, settings.Handle, out made, out indices));
        return new(values, on.Adopt<long>(indices));
    }

    /// <summary>Writes those elements and their indices to given arrays.</summary>
    public void TopK<T>(DeviceArray<T> x, long k, int axis, DeviceArray<T> values, DeviceArray<long> indices, MathOptions? options = null)
        where T : unmanaged
    {
        using NativeOptions settings = MathOptions.ToNative(options);
        Check(KernelApi.TopKInto(on.StreamHandle, x.Handle, k, axis, settings.Handle, values.Handle, indices.Handle), on, x, values, indices);
    }
}
