using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>
/// An in-order queue of work on one device. What it makes belongs to its context. Work on different streams overlaps,
/// unless it touches the same memory: then Culvert orders it. An output may overlap an input.
/// </summary>
public partial class DeviceStream : DeviceResource
{
    internal DeviceStream(nint handle, nint stream, DeviceResource? owner) : base(handle, owner)
    {
        StreamHandle = stream;
        Blas = new Blas(this);
        Sparse = new Sparse(this);
        Solver = new Solver(this);
    }

    /// <summary>The stream's handle in the flat layer. For a context, that is its own stream's.</summary>
    public nint StreamHandle { get; }

    /// <summary>The device that does its work.</summary>
    public Device Device => Device.From((out device) => RuntimeApi.ContextDevice(Context.Handle, out device));

    /// <summary>Vector and matrix arithmetic on this stream.</summary>
    public Blas Blas { get; }

    /// <summary>Sparse matrices on this stream.</summary>
    public Sparse Sparse { get; }

    /// <summary>Factorizations and solves on this stream.</summary>
    public Solver Solver { get; }

    /// <summary>Waits until the work queued so far is done.</summary>
    public void Synchronize() => Check(RuntimeApi.StreamSynchronize(StreamHandle), this);

    /// <summary>Makes an array whose elements are not yet set. A shape with no axes has one element.</summary>
    public DeviceArray<T> Allocate<T>(params long[] shape) where T : unmanaged =>
        NewArray<T>((out array) => RuntimeApi.ArrayCreate(StreamHandle, Element<T>.Code, shape, 0, out array));

    /// <summary>Makes an array whose elements are not yet set, with options.</summary>
    public DeviceArray<T> Allocate<T>(ArrayOptions options, params long[] shape) where T : unmanaged
    {
        using NativeOptions settings = options.ToNative();
        return NewArray<T>((out array) => RuntimeApi.ArrayCreate(StreamHandle, Element<T>.Code, shape, settings.Handle, out array));
    }

    /// <summary>Makes an array of zeros.</summary>
    public DeviceArray<T> Zeros<T>(params long[] shape) where T : unmanaged => Filled<T>(0, shape);

    /// <summary>Makes an array of ones.</summary>
    public DeviceArray<T> Ones<T>(params long[] shape) where T : unmanaged => Filled<T>(1, shape);

    /// <summary>Makes an array from host data in row-major order. With no shape, it is a vector.</summary>
    public DeviceArray<T> Upload<T>(ReadOnlySpan<T> data, params long[] shape) where T : unmanaged =>
        Initialized(Allocate<T>(shape.Length > 0 ? shape : [data.Length]), data, Upload);

    /// <summary>Copies host data to the whole of an array. The data may be reused as soon as this returns.</summary>
    public unsafe void Upload<T>(ReadOnlySpan<T> source, DeviceArray<T> target) where T : unmanaged
    {
        fixed (T* host = source)
        {
            Check(RuntimeApi.ArrayUpload(StreamHandle, Element<T>.Code, (nint)host, BytesOf(source), target.Handle), this, target);
        }
    }

    /// <summary>Copies the whole of an array to host memory of the same length, and waits.</summary>
    public unsafe void Download<T>(DeviceArray<T> source, Span<T> target) where T : unmanaged
    {
        fixed (T* host = target)
        {
            Check(RuntimeApi.ArrayDownload(StreamHandle, source.Handle, Element<T>.Code, (nint)host, BytesOf<T>(target)), this, source);
        }
    }

    /// <summary>Copies between two arrays of one shape, in any layouts.</summary>
    public void Copy<T>(DeviceArray<T> source, DeviceArray<T> target) where T : unmanaged =>
        Check(RuntimeApi.ArrayCopy(StreamHandle, source.Handle, target.Handle), this, source, target);

    /// <summary>Sets every element to a number.</summary>
    public void Fill<T>(T value, DeviceArray<T> array) where T : unmanaged => Fill(Element<T>.ToScalar(value), null, array);

    /// <summary>Sets every element to that of a one-element array.</summary>
    public void Fill<T>(DeviceArray<T> value, DeviceArray<T> array) where T : unmanaged => Fill(value.AsScalar, value, array);

    internal static unsafe nuint BytesOf<T>(ReadOnlySpan<T> span) where T : unmanaged => (nuint)span.Length * (nuint)sizeof(T);

    internal DeviceArray<T> NewArray<T>(Query<nint> call) where T : unmanaged => new(Create(call), Context);

    private static DeviceArray<T> Initialized<T, TData>(DeviceArray<T> array, TData data, Action<TData, DeviceArray<T>> initialize)
        where T : unmanaged
        where TData : allows ref struct
    {
        try
        {
            initialize(data, array);
            return array;
        }
        catch
        {
            array.Dispose();
            throw;
        }
    }

    private DeviceArray<T> Filled<T>(long value, long[] shape) where T : unmanaged =>
        Initialized(Allocate<T>(shape), Scalar.OfInteger(value), (scalar, array) => Fill(scalar, null, array));

    private void Fill(Scalar value, DeviceArray? holder, DeviceArray array) =>
        Check(RuntimeApi.ArrayFill(StreamHandle, value, array.Handle), this, holder, array);
}
