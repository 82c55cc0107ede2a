using System.Numerics;

namespace Culvert;

/// <summary>
/// Threads that work together. A group's lambda is a series of phases, each of which ends before the next begins. An array that it makes
/// outside a phase is shared by them all, and lies in a GPU's fast shared memory.
/// </summary>
public sealed class WorkGroup
{
    private readonly int axes;
    private readonly int plane;
    private readonly int row;
    private readonly int column;

    internal WorkGroup(int axes, int plane, int row, int column, int size) => (this.axes, this.plane, this.row, this.column, Size) = (axes, plane, row, column, size);

    /// <summary>Its index along the first axis of the launch.</summary>
    public int Index => IndexAlong(0);

    /// <summary>The number of its threads. It counts as a constant, so it can be the length of an array.</summary>
    public int Size { get; }

    /// <summary>The item of the phase that is under way, or -1.</summary>
    internal int Item { get; private set; } = -1;

    /// <summary>Its index along an axis of the launch, which is a constant.</summary>
    public int IndexAlong(int axis) => (axes - axis) switch { 1 => column, 2 => row, _ => plane };

    /// <summary>Runs a phase with an item for each thread.</summary>
    public void For(Action<int> phase) => For(Size, phase);

    /// <summary>Runs a phase with any number of items, which the threads share out.</summary>
    public void For(int count, Action<int> phase)
    {
        for (int t = 0; t < count; t++)
        {
            phase(Item = t);
        }
        Item = -1;
    }

    /// <summary>Runs a phase over a grid of items.</summary>
    public void For(int rows, int columns, Action<int, int> phase)
    {
        for (int r = 0; r < rows; r++)
        {
            for (int c = 0; c < columns; c++)
            {
                Item = r * columns + c;
                phase(r, c);
            }
        }
        Item = -1;
    }

    /// <summary>Runs a phase over a grid with three axes.</summary>
    public void For(int planes, int rows, int columns, Action<int, int, int> phase) =>
        For(Math.Max(planes, 0) * Math.Max(rows, 0), columns, (r, c) => phase(r / rows, r % rows, c));

    /// <summary>Runs a phase, and adds up what its items give: ints, longs, floats or doubles.</summary>
    public T Sum<T>(int count, Func<int, T> phase) where T : INumber<T> => Collect(count, phase, T.Zero, static (a, b) => a + b);

    /// <summary>Runs a phase, and gives the least that its items give. With no items that is infinity, or the highest integer.</summary>
    public T Min<T>(int count, Func<int, T> phase) where T : INumber<T> => Collect(count, phase, T.CreateSaturating(double.PositiveInfinity), T.Min);

    /// <summary>Runs a phase, and gives the greatest that its items give. With no items that is minus infinity, or the lowest integer.</summary>
    public T Max<T>(int count, Func<int, T> phase) where T : INumber<T> => Collect(count, phase, T.CreateSaturating(double.NegativeInfinity), T.Max);

    /// <summary>Replaces each element of an array of the group's by the sum of those before it, and gives the sum of all.</summary>
#pragma warning disable CA1822 // On a GPU the group's threads share the work.
    public int PrefixSums(int[] values)
#pragma warning restore CA1822
    {
        int total = 0;
        foreach (ref int value in values.AsSpan())
        {
            (value, total) = (total, total + value);
        }
        return total;
    }

    private T Collect<T>(int count, Func<int, T> phase, T total, Func<T, T, T> combine)
    {
        For(count, t => total = combine(total, phase(t)));
        return total;
    }
}
