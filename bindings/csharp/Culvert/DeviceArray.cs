using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>Memory on a device, with an element type, a shape and strides. Indices start at 0.</summary>
public abstract class DeviceArray : DeviceResource
{
    private protected DeviceArray(nint handle, DeviceResource owner) : base(handle, owner) { }

    /// <summary>Its device.</summary>
    public Device Device => Device.From((out device) => RuntimeApi.ArrayDevice(Handle, out device));

    /// <summary>The type of its elements.</summary>
    public ElementType Type => (ElementType)Property(RuntimeApi.CULVERT_ARRAY_TYPE);

    /// <summary>The number of axes.</summary>
    public int Rank => (int)Property(RuntimeApi.CULVERT_ARRAY_RANK);

    /// <summary>The number of elements.</summary>
    public long Size => Property(RuntimeApi.CULVERT_ARRAY_SIZE);

    /// <summary>The bytes that the elements take when packed.</summary>
    public long Bytes => Property(RuntimeApi.CULVERT_ARRAY_BYTES);

    /// <summary>Whether the elements lie packed in row-major order.</summary>
    public bool IsContiguous => Property(RuntimeApi.CULVERT_ARRAY_CONTIGUOUS) != 0;

    /// <summary>The number of elements along each axis.</summary>
    public long[] Shape => [.. Enumerable.Range(0, Rank).Select(Extent)];

    /// <summary>The distance, in elements, between neighbours along each axis.</summary>
    public long[] Strides =>
        [.. Enumerable.Range(0, Rank).Select(axis => Get<long>((out stride) => RuntimeApi.ArrayStride(Handle, axis, out stride)))];

    internal Scalar AsScalar => Scalar.OnDevice(Handle);

    /// <summary>The number of elements along an axis.</summary>
    public long Extent(int axis) => Get<long>((out extent) => RuntimeApi.ArrayExtent(Handle, axis, out extent));

    /// <inheritdoc/>
    public override string ToString() => IsOpen ? $"DeviceArray [{string.Join(", ", Shape)}] {Type} on {Device}" : "closed DeviceArray";

    private long Property(int key)
    {
        Check(RuntimeApi.ArrayInteger(Handle, key, out long value), this);
        return value;
    }
}

/// <summary>An array of one element type. A view shares its array's memory and closes with it.</summary>
/// <typeparam name="T">One of the types that <see cref="ElementType"/> lists.</typeparam>
public sealed class DeviceArray<T> : DeviceArray where T : unmanaged
{
    internal DeviceArray(nint handle, DeviceResource owner) : base(handle, owner) { }

    /// <summary>Views an axis from a start up to but not including a stop. A negative step walks backwards, and its stop may be -1.</summary>
    public DeviceArray<T> Slice(int axis, long start, long stop, long step = 1) =>
        View((out view) => RuntimeApi.ArraySlice(Handle, axis, start, stop, step, out view));

    /// <summary>Views one position of an axis, which the view then lacks: a matrix's row is an index on axis 0.</summary>
    public DeviceArray<T> Index(int axis, long index) => View((out view) => RuntimeApi.ArrayIndex(Handle, axis, index, out view));

    /// <summary>Views the same elements with another shape, in which one extent may be -1. It never copies.</summary>
    public DeviceArray<T> Reshape(params long[] shape) => View((out view) => RuntimeApi.ArrayReshape(Handle, shape, out view));

    /// <summary>Views the axes in the given order, or with none given, reversed.</summary>
    public DeviceArray<T> Transpose(params int[] axes) => View((out view) => RuntimeApi.ArrayTranspose(Handle, [.. axes], out view));

    /// <summary>Views the complex conjugates of the elements.</summary>
    public DeviceArray<T> Conjugate() => View((out view) => RuntimeApi.ArrayConjugate(Handle, out view));

    /// <summary>Waits for the elements and returns them in row-major order.</summary>
    public T[] ToArray()
    {
        T[] result = Size <= Array.MaxLength
            ? GC.AllocateUninitializedArray<T>((int)Size)
            : throw new InvalidOperationException($"{Size} elements do not fit an array; download them in slices");
        Context.Download(this, result);
        return result;
    }

    private DeviceArray<T> View(Query<nint> call) => new(Get(call), Owner as DeviceArray ?? this);
}
