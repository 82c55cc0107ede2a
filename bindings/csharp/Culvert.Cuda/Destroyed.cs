using System.Collections.Concurrent;

namespace Culvert.Cuda;

/// <summary>The handles of one type that have been destroyed, until the library gives the same address out again.</summary>
internal static class Destroyed<THandle>
{
    private static readonly ConcurrentDictionary<nint, bool> Handles = new();

    internal static bool Has(nint handle) => Handles.ContainsKey(handle);

    internal static void Add(nint handle)
    {
        if (handle != 0)
        {
            Handles[handle] = true;
        }
    }

    internal static void Remove(nint handle) => Handles.TryRemove(handle, out _);
}
