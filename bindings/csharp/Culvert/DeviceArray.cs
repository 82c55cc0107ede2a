using System.Diagnostics.CodeAnalysis;
using Culvert.Flat;
using static Culvert.Calls;

namespace Culvert;

/// <summary>Memory on a device, with an element type, a shape and strides. Indices start at 0, and -1 is the last.</summary>
public abstract class DeviceArray : ArrayOperand
{
    private protected DeviceArray(nint handle, DeviceResource owner) : base(handle, owner) { }

    private protected DeviceArray(ArrayExpression same) : base(same) { }

    /// <summary>Where its memory is.</summary>
    public MemoryKind Memory => (MemoryKind)Property(RuntimeApi.CULVERT_ARRAY_MEMORY);

    /// <summary>The bytes that the elements take when packed.</summary>
    public long Bytes => Property(RuntimeApi.CULVERT_ARRAY_BYTES);

    /// <summary>Whether the elements lie packed in row-major order.</summary>
    public bool IsContiguous => Property(RuntimeApi.CULVERT_ARRAY_CONTIGUOUS) != 0;

    /// <summary>The distance, in elements, between neighbours along each axis.</summary>
    public long[] Strides =>
        [.. Enumerable.Range(0, Rank).Select(axis => Get<long>((out stride) => RuntimeApi.ArrayStride(Handle, axis, out stride)))];

    /// <summary>The scope that a view also closes with, which must stay reachable.</summary>
    internal DeviceResource? TiedTo { get; set; }

    /// <summary>Views an axis from a start up to but not including a stop. A negative step walks backwards, and its stop may be -1.</summary>
    [SuppressMessage("Naming", "CA1716", Justification = "No other assembly can override it.")]
    public abstract DeviceArray Slice(int axis, long start, long stop, long step = 1);

    /// <summary>Views one position of an axis, which the view then lacks: a matrix's row is an index on axis 0.</summary>
    public abstract DeviceArray Index(int axis, long index);

    /// <summary>Views the same elements with another shape, in which one extent may be -1. It never copies.</summary>
    public abstract DeviceArray Reshape(params long[] shape);

    /// <summary>Views the axes in the given order, or with none given, reversed.</summary>
    public abstract DeviceArray Transpose(params int[] axes);

    /// <summary>Views some axes backwards, or with none given, all of them.</summary>
    public abstract DeviceArray Flip(params long[] axes);

    /// <summary>Views it without some axes of extent 1, or with none given, without all such.</summary>
    public abstract DeviceArray Squeeze(params long[] axes);

    /// <summary>Views it with a new axis of extent 1, which has the given number in the view.</summary>
    public abstract DeviceArray ExpandDims(int axis);

    /// <summary>Views it with one axis moved to another place.</summary>
    public abstract DeviceArray Moveaxis(int source, int destination);

    /// <summary>Views the main diagonal of a matrix, or of each of a stack.</summary>
    public abstract DeviceArray Diagonal();

    /// <summary>Views the diagonal that lies so far above the main one, or for a negative offset, below it.</summary>
    public abstract DeviceArray Diagonal(long offset);

    /// <summary>Views a matrix, or each of a stack, transposed.</summary>
    public abstract DeviceArray MatrixTranspose();

    /// <summary>Views the complex conjugates of the elements.</summary>
    public abstract DeviceArray Conjugate();

    /// <summary>Views the same bytes as another type. If the sizes differ, the last axis must be contiguous, and its extent changes.</summary>
    public DeviceArray<TOther> Reinterpret<TOther>() where TOther : unmanaged =>
        View<TOther>((out view) => RuntimeApi.ArrayReinterpret(Handle, Element<TOther>.Code, out view));

    /// <summary>
    /// Writes a number, an array or an expression in place, in this array's type, repeating it over the shape. It may be computed
    /// from this very array: a temporary is used if it overlaps this one and is not the same elements.
    /// </summary>
    public void Assign(KernelArgument values)
    {
        DeviceContext on = Worker;
        Check(KernelApi.Assign(on.StreamHandle, values.Scalar, Handle), on, this, values.Holder);
    }

    /// <summary>Writes only where a mask of bools is true. The mask and the values both repeat over this array's shape.</summary>
    public void AssignWhere(ArrayOperand mask, KernelArgument values)
    {
        DeviceContext on = Worker;
        Check(KernelApi.AssignWhere(on.StreamHandle, mask.Handle, values.Scalar, Handle), on, this, mask, values.Holder);
    }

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

    private protected DeviceArray<TView> View<TView>(Query<nint> call) where TView : unmanaged
    {
        DeviceArray<TView> view = new(Get(call), Owner as DeviceArray ?? this);
        DeviceContext scope = Worker;
        if (scope != Context)
        {
            Check(RuntimeApi.ContextTie(scope.Handle, view.Handle), scope, view);
            view.TiedTo = scope;
        }
        return view;
    }
}
