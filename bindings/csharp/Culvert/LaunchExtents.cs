namespace Culvert;

/// <summary>A size in three dimensions.</summary>
/// <param name="X">The first, along which neighbouring threads lie.</param>
/// <param name="Y">The second.</param>
/// <param name="Z">The third.</param>
public readonly record struct LaunchExtents(long X, long Y, long Z);
