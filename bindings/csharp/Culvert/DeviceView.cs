using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Culvert.Flat;

namespace Culvert;

/// <summary>An array's elements, for a lambda to capture. They can be read and written only inside a launch.</summary>
public abstract unsafe class DeviceView
{
    private readonly long[] shape;
    private readonly object lending = new();

    // The rest is for the CPU, and counts in bytes. The limits are 0 unless a launch keeps the memory from being freed. The first
    // three axes have fields of their own, which are quicker to reach.
    private int launches;
    private long[]? strides;
    private byte* first;
    private long limit, step;
    private uint limit0, limit1, limit2;
    private long stride0, stride1, stride2;

    /// <summary>An array of bytes may have an element in each row.</summary>
    private protected DeviceView(DeviceArray array, bool ofRows)
    {
        Array = array;
        shape = ofRows ? array.Shape[..^1] : array.Shape;
        Size = ofRows ? shape[0] : array.Size;
    }

    /// <summary>The array that it views.</summary>
    public DeviceArray Array { get; }

    /// <summary>The number of elements.</summary>
    public long Size { get; }

    /// <summary>The number of elements, which must fit an int.</summary>
    public int Length => checked((int)Size);

    /// <summary>The number of elements along an axis, which must fit an int. In a lambda the axis is a constant.</summary>
    public int Extent(int axis) => checked((int)shape[axis]);

    /// <summary>Finds the memory of an array on the CPU. It stays where it is for the array's life.</summary>
    internal void Locate()
    {
        lock (lending)
        {
            if (strides is not null)
            {
                return;
            }
            long[] found = System.Array.ConvertAll(Array.Strides, stride => stride * Array.Type.Bytes());
            Calls.Check(KernelApi.LambdaMemory(Array.Handle, 0, 0, out nint lowest, out _), Array);
            first = (byte*)lowest;
            for (int axis = 0; axis < shape.Length && Size > 0; axis++)
            {
                first -= (shape[axis] - 1) * Math.Min(found[axis], 0);
                step = shape[axis] > 1 ? found[axis] : step;
            }
            (stride0, stride1, stride2) = (found.ElementAtOrDefault(0), found.ElementAtOrDefault(1), found.ElementAtOrDefault(2));
            strides = found;
        }
    }

    /// <summary>Counts a launch in, or out.</summary>
    internal void Lend(bool begins)
    {
        lock (lending)
        {
            launches += begins ? 1 : -1;
            uint Limit(int axis) => launches > 0 && axis < shape.Length ? (uint)Math.Min(shape[axis], 1L << 31) : 0;
            (limit, limit0, limit1, limit2) = (launches > 0 ? Size : 0, Limit(0), Limit(1), Limit(2));
        }
    }

    // A launch has checked that the number of indices suits the array. These call nothing that returns, since a loop with a call
    // cannot keep its floats in registers.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private protected byte* Place(long index)
    {
        if ((ulong)index >= (ulong)limit)
        {
            Refuse(index, Size);
        }
        return first + index * step;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private protected byte* Place(int row, int column) => first + Checked(0, row, limit0) * stride0 + Checked(1, column, limit1) * stride1;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private protected byte* Place(int plane, int row, int column) => Place(plane, row) + Checked(2, column, limit2) * stride2;

    private protected long Along(int axis, int index) => Checked(axis, index, (uint)Math.Min(shape[axis], 1L << 31)) * strides![axis];

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private long Checked(int axis, int index, uint end)
    {
        if ((uint)index >= end)
        {
            RefuseAlong(axis, index);
        }
        return (uint)index;
    }

    [DoesNotReturn]
    private void Refuse(long index, long length) => throw Refusal(index, length);

    [DoesNotReturn]
    private void RefuseAlong(int axis, int index) => throw Refusal(index, shape.ElementAtOrDefault(axis));

    private Exception Refusal(long index, long length) => launches == 0
        ? new InvalidOperationException("a view works only inside a launch; elsewhere, use the array's own indexer or ToArray")
        : LambdaFailures.OutOfRange($"index {index} is out of range for length {length}");
}
