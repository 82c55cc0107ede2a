using System.Collections.Concurrent;
using System.Runtime.CompilerServices;

namespace Culvert.Cuda;

/// <summary>The delegates that the libraries hold. C sees one relay for each kind, and a number as the user data.</summary>
internal static class Callbacks
{
    private static readonly ConcurrentDictionary<nint, Entry> ById = new();
    private static readonly ConcurrentDictionary<Entry, nint> Lasting = new();
    private static readonly ConcurrentDictionary<int, Entry?> ByKind = new();

    // No address looks like this, so foreign user data is never taken for one of these numbers.
    private static long lastId = 0x4355L << 48;

    [ThreadStatic]
    private static (int Kind, Entry? Entry) local;

    /// <summary>One that runs once is dropped when it has. Any other is kept for good, but only once.</summary>
    internal static CUdeviceptr Add(Delegate? callback, object? user, bool once) =>
        new(callback is null ? 0 : once ? Register(new Entry(callback, user, true)) : Lasting.GetOrAdd(new Entry(callback, user, false), Register));

    internal static Entry? Take(CUdeviceptr id) =>
        ById.TryGetValue(id.Value, out Entry? entry) && (!entry.Once || ById.TryRemove(id.Value, out _)) ? entry : null;

    /// <summary>For a kind that has no user data, and of which the library keeps one.</summary>
    internal static void Only(int kind, Delegate? callback) => ByKind[kind] = EntryOf(callback);

    /// <summary>For one that has no user data, and runs on this thread before the call returns.</summary>
    internal static Scope Local(int kind, Delegate? callback)
    {
        var scope = new Scope(local);
        local = (kind, EntryOf(callback));
        return scope;
    }

    internal static Entry? OfKind(int kind) => local.Kind == kind && local.Entry is not null ? local.Entry : ByKind.GetValueOrDefault(kind);

    private static Entry? EntryOf(Delegate? callback) => callback is null ? null : new Entry(callback, null, false);

    private static nint Register(Entry entry)
    {
        nint id = (nint)Interlocked.Increment(ref lastId);
        ById[id] = entry;
        return id;
    }

    internal sealed record Entry(Delegate Callback, object? User, bool Once)
    {
        public bool Equals(Entry? other) => other is not null && Callback.Equals(other.Callback) && ReferenceEquals(User, other.User);

        public override int GetHashCode() => HashCode.Combine(Callback, RuntimeHelpers.GetHashCode(User));
    }

    internal readonly struct Scope((int, Entry?) outer) : IDisposable
    {
        public void Dispose() => local = outer;
    }
}
