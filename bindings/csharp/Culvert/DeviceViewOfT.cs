using System.Runtime.CompilerServices;

namespace Culvert;

/// <summary>
/// An array's elements, for a lambda to capture. One index counts them in row-major order, and several index an axis each. Every index is
/// checked. An element is a reference, so <c>x[i] += 1</c>, <c>p[i].X = 0</c> and <see cref="Interlocked"/> work on it.
/// </summary>
/// <typeparam name="T">The array's element type, or the struct of a <see cref="StructArray{T}"/>.</typeparam>
public sealed unsafe class DeviceView<T> : DeviceView where T : unmanaged
{
    internal DeviceView(DeviceArray array, bool ofRows) : base(array, ofRows) { }

    /// <summary>The element at a place in row-major order.</summary>
    public ref T this[int index]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => ref this[(long)index];
    }

    /// <summary>The same for an index of 64 bits.</summary>
    public ref T this[long index]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => ref *(T*)Place(index);
    }

    /// <summary>An element of a matrix.</summary>
    public ref T this[int row, int column]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => ref *(T*)Place(row, column);
    }

    /// <summary>An element of an array with three axes.</summary>
    public ref T this[int plane, int row, int column]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => ref *(T*)Place(plane, row, column);
    }

    /// <summary>An element of an array with four axes.</summary>
    public ref T this[int block, int plane, int row, int column] => ref *(T*)(Place(block, plane, row) + Along(3, column));

    /// <summary>The element at an index for each axis.</summary>
    public ref T this[params int[] indices]
    {
        get
        {
            byte* place = indices.Length == 1 ? Place(indices[0]) : Place(indices[0], indices[1]);
            for (int axis = 2; axis < indices.Length; axis++)
            {
                place += Along(axis, indices[axis]);
            }
            return ref *(T*)place;
        }
    }
}
