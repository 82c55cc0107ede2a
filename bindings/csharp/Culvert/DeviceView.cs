using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Culvert.Flat;

namespace Culvert;

/// <summary>An array's elements, for a lambda to capture. They can be read and written only inside a launch.</summary>
public abstract unsafe class DeviceView
{
    private readonly long[] shape;
    private readonly object lending = new();
    private int launches;

    // The rest is for the CPU, and counts in bytes.
    private long[]? strides;
    private long step;
    private bool isPacked;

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

    private protected byte* First { get; private set; }

    // While a launch keeps the memory from being freed, these are the size and the last extents of a packed array. Otherwise they are 0.
    private protected long PackedSize { get; private set; }

    private protected long PackedPlanes { get; private set; }

    private protected long PackedRows { get; private set; }

    private protected long PackedColumns { get; private set; }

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
            First = (byte*)lowest;
            for (int axis = 0; axis < shape.Length && Size > 0; axis++)
            {
                First -= (shape[axis] - 1) * Math.Min(found[axis], 0);
                step = shape[axis] > 1 ? found[axis] : step;
            }
            isPacked = Array.IsContiguous;
            strides = found;
        }
    }

    /// <summary>Counts a launch in, or out.</summary>
    internal void Lend(bool begins)
    {
        lock (lending)
        {
            launches += begins ? 1 : -1;
            bool isOpen = launches > 0 && isPacked;
            long Last(int axis) => isOpen && shape.Length >= axis ? shape[^axis] : 0;
            (PackedSize, PackedPlanes, PackedRows, PackedColumns) = (isOpen ? Size : 0, Last(3), Last(2), Last(1));
        }
    }

    // A launch has checked that the number of indices suits the array.
    private protected byte* Place(long index) => First + Checked(index, Size) * step;

    private protected byte* Place(int row, int column) => First + Along(0, row) + Along(1, column);

    private protected long Along(int axis, int index) => Checked(index, shape[axis]) * strides![axis];

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private long Checked(long index, long length)
    {
        if ((ulong)index >= (ulong)length || launches == 0)
        {
            Refuse(index, length);
        }
        return index;
    }

    [DoesNotReturn]
    private void Refuse(long index, long length) => throw (launches == 0
        ? new InvalidOperationException("a view works only inside a launch; elsewhere, use the array's own indexer or ToArray")
        : LambdaFailures.OutOfRange($"index {index} is out of range for length {length}"));
}
