using Culvert.Flat;

namespace Culvert;

/// <summary>Facts about Culvert itself.</summary>
public static class CulvertInfo
{
    /// <summary>The native library's version.</summary>
    public static string Version => RuntimeApi.Version();
}
