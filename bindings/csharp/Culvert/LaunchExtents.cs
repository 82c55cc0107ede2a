namespace Culvert;

/// <summary>A size in three dimensions.</summary>
/// <param name="X">The first, along which neighbouring threads lie.</param>
/// <param name="Y">The second.</param>
/// <param name="Z">The third.</param>
public readonly record struct LaunchExtents(long X, long Y = 1, long Z = 1)
{
    /// <summary>A size in one dimension.</summary>
    public static implicit operator LaunchExtents(long x) => new(x);

    /// <summary>A size in two dimensions.</summary>
    public static implicit operator LaunchExtents((long X, long Y) size) => new(size.X, size.Y);

    /// <summary>A size in three dimensions.</summary>
    public static implicit operator LaunchExtents((long X, long Y, long Z) size) => new(size.X, size.Y, size.Z);
}
