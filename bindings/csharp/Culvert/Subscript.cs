namespace Culvert;

/// <summary>
/// A part of one axis. A <see cref="Range"/>, an <see cref="Index"/> and an integer each become one by themselves. One
/// position drops its axis, and a position outside the array is refused.
/// </summary>
public readonly struct Subscript
{
    private const long Open = long.MinValue;
    private const long End = long.MaxValue;

    private Subscript(long start, long stop, long step) => (Start, Stop, Step) = (start, stop, step);

    internal long Start { get; }

    internal long Stop { get; }

    /// <summary>It is 0 for one position.</summary>
    internal long Step { get; }

    /// <summary>A range.</summary>
    public static implicit operator Subscript(Range range) => new(Position(range.Start), Position(range.End), 1);

    /// <summary>One position.</summary>
    public static implicit operator Subscript(Index index) => new(Position(index), Open, 0);

    /// <summary>One position, where -1 is the last.</summary>
    public static implicit operator Subscript(long index) => new(index, Open, 0);

    /// <summary>
    /// NumPy's <c>start:stop:step</c>. A negative bound counts from the end, a missing one goes as far as the axis does, and a
    /// negative step walks backwards.
    /// </summary>
    public static Subscript Of(long? start = null, long? stop = null, long step = 1)
    {
        ArgumentOutOfRangeException.ThrowIfZero(step);
        return new(start ?? Open, stop ?? Open, step);
    }

    private static long Position(Index index) => !index.IsFromEnd ? index.Value : index.Value == 0 ? End : -index.Value;
}
