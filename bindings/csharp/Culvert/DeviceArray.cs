using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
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

    /// <summary>Where its memory is.</summary>
    public MemoryKind Memory => (MemoryKind)Property(RuntimeApi.CULVERT_ARRAY_MEMORY);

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

    /// <summary>Views an axis from a start up to but not including a stop. A negative step walks backwards, and its stop may be -1.</summary>
    [SuppressMessage("Naming", "CA1716", Justification = "No other assembly can override it.")]
    public abstract DeviceArray Slice(int axis, long start, long stop, long step = 1);

    /// <summary>Views one position of an axis, which the view then lacks: a matrix's row is an index on axis 0.</summary>
    public abstract DeviceArray Index(int axis, long index);

    /// <summary>Views the same elements with another shape, in which one extent may be -1. It never copies.</summary>
    public abstract DeviceArray Reshape(params long[] shape);

    /// <summary>Views the axes in the given order, or with none given, reversed.</summary>
    public abstract DeviceArray Transpose(params int[] axes);

    /// <summary>Views a matrix's main diagonal as a vector.</summary>
    public abstract DeviceArray Diagonal();

    /// <summary>Views the complex conjugates of the elements.</summary>
    public abstract DeviceArray Conjugate();

    /// <summary>Views the same bytes as another type. If the sizes differ, the last axis must be contiguous, and its extent changes.</summary>
    public DeviceArray<TOther> Reinterpret<TOther>() where TOther : unmanaged =>
        new(Get<nint>((out view) => RuntimeApi.ArrayReinterpret(Handle, Element<TOther>.Code, out view)), Owner as DeviceArray ?? this);

    /// <inheritdoc/>
    public override string ToString() => IsOpen ? $"DeviceArray [{string.Join(", ", Shape)}] {Type} on {Device}" : "closed DeviceArray";

    internal static DeviceArray OfItsOwnType(nint handle, DeviceResource owner) =>
        (ElementType)Get<long>((out type) => RuntimeApi.ArrayInteger(handle, RuntimeApi.CULVERT_ARRAY_TYPE, out type)) switch
        {
            ElementType.Int8 => new DeviceArray<sbyte>(handle, owner),
            ElementType.UInt8 => new DeviceArray<byte>(handle, owner),
            ElementType.Int16 => new DeviceArray<short>(handle, owner),
            ElementType.UInt16 => new DeviceArray<ushort>(handle, owner),
            ElementType.Int32 => new DeviceArray<int>(handle, owner),
            ElementType.UInt32 => new DeviceArray<uint>(handle, owner),
            ElementType.Int64 => new DeviceArray<long>(handle, owner),
            ElementType.UInt64 => new DeviceArray<ulong>(handle, owner),
            ElementType.Float16 => new DeviceArray<Half>(handle, owner),
            ElementType.BFloat16 => new DeviceArray<BrainFloat16>(handle, owner),
            ElementType.Float32 => new DeviceArray<float>(handle, owner),
            ElementType.Float64 => new DeviceArray<double>(handle, owner),
            ElementType.Complex64 => new DeviceArray<Complex64>(handle, owner),
            ElementType.Complex128 => new DeviceArray<System.Numerics.Complex>(handle, owner),
            ElementType.Bool => new DeviceArray<bool>(handle, owner),
            var newer => throw new NotSupportedException($"the element type {newer} needs a newer Culvert assembly"),
        };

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

    /// <summary>One element, on its context's stream. Reading waits.</summary>
    public T this[params ReadOnlySpan<long> index]
    {
        get
        {
            Check(RuntimeApi.ArrayGet(Context.StreamHandle, Handle, index, out Scalar value), this);
            return Element<T>.FromScalar(value);
        }
        set => Check(RuntimeApi.ArraySet(Context.StreamHandle, Element<T>.ToScalar(value), index, Handle), this);
    }

    /// <inheritdoc/>
    public override DeviceArray<T> Slice(int axis, long start, long stop, long step = 1) =>
        View((out view) => RuntimeApi.ArraySlice(Handle, axis, start, stop, step, out view));

    /// <inheritdoc/>
    public override DeviceArray<T> Index(int axis, long index) => View((out view) => RuntimeApi.ArrayIndex(Handle, axis, index, out view));

    /// <inheritdoc/>
    public override DeviceArray<T> Reshape(params long[] shape) => View((out view) => RuntimeApi.ArrayReshape(Handle, shape, out view));

    /// <inheritdoc/>
    public override DeviceArray<T> Transpose(params int[] axes) => View((out view) => RuntimeApi.ArrayTranspose(Handle, [.. axes], out view));

    /// <inheritdoc/>
    public override DeviceArray<T> Diagonal() => View((out view) => RuntimeApi.ArrayDiagonal(Handle, out view));

    /// <inheritdoc/>
    public override DeviceArray<T> Conjugate() => View((out view) => RuntimeApi.ArrayConjugate(Handle, out view));

    /// <summary>Waits for the elements and returns them in row-major order.</summary>
    public T[] ToArray()
    {
        T[] result = NewHostArray();
        Context.Download(this, result);
        return result;
    }

    /// <summary><see cref="ToArray"/>, blocking no thread.</summary>
    public Task<T[]> ToArrayAsync(CancellationToken cancellationToken = default)
    {
        T[] result = NewHostArray();
        return Context.DownloadAsync(this, result, result, cancellationToken);
    }

    /// <summary>
    /// Waits for the work queued on a mapped or managed array, and lends the host its elements in place: from a start,
    /// and by default up to the last. After later work, synchronise before looking again.
    /// </summary>
    public HostLease<T> Lease(long start = 0, int? length = null)
    {
        long offset = checked(start * Unsafe.SizeOf<T>());
        long bytes = length * (long)Unsafe.SizeOf<T>() ?? -1;
        ArgumentOutOfRangeException.ThrowIfNegative(length ?? 0, nameof(length));
        return new(Get<nint>((out lease) => RuntimeApi.ArrayLease(Handle, offset, bytes, out lease)));
    }

    private T[] NewHostArray() => Size <= Array.MaxLength
        ? GC.AllocateUninitializedArray<T>((int)Size)
        : throw new InvalidOperationException($"{Size} elements do not fit an array; download them in slices");

    private DeviceArray<T> View(Query<nint> call) => new(Get(call), Owner as DeviceArray ?? this);
}
