using System.Runtime.CompilerServices;
using Culvert.Flat;

namespace Culvert;

/// <summary>A flat call with one output.</summary>
internal delegate int Query<T>(out T result);

/// <summary>
/// Turns flat calls into results and exceptions, whatever the exceptions switch says. The objects passed after a call
/// are those whose handles it used: they stay reachable until it has returned, so no finalizer can close them first.
/// </summary>
internal static class Calls
{
    /// <summary>A longer list of arrays has its handles on the heap.</summary>
    internal const int HandlesOnStack = 128;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static void Check(int status, object? first = null, object? second = null, object? third = null, object? fourth = null,
        object? fifth = null, object? sixth = null)
    {
        GC.KeepAlive(first);
        GC.KeepAlive(second);
        GC.KeepAlive(third);
        GC.KeepAlive(fourth);
        GC.KeepAlive(fifth);
        GC.KeepAlive(sixth);
        if (status != RuntimeApi.CULVERT_OK)
        {
            throw CulvertException.LastFailure();
        }
    }

    /// <summary>The delegate captures the objects that it uses, so keeping it reachable keeps those.</summary>
    internal static T Get<T>(Query<T> call)
    {
        Check(call(out T result), call);
        return result;
    }

    /// <summary>Makes an object. If memory has run out, forgotten objects are freed and it is tried once more.</summary>
    internal static nint Create(Query<nint> call)
    {
        try
        {
            return Get(call);
        }
        catch (DeviceOutOfMemoryException failure) when (failure.Status == ErrorStatus.OutOfMemory)
        {
            _ = RuntimeApi.LogDebug($"Collecting garbage and trying again, after: {failure.Message}");
            Reaper.Collect();
            return Get(call);
        }
    }

    /// <summary>Gives a new array back if its elements are of the type that the caller named, and otherwise closes it and throws.</summary>
    internal static DeviceArray<T> Expected<T>(DeviceArray<T> made) where T : unmanaged =>
        DeviceStream.Initialized(made, "the result", (what, array) => Element<T>.Expect(array.Type, what));

    internal static ReadOnlySpan<nint> Handles(IReadOnlyList<ArrayOperand> arrays, Span<nint> room)
    {
        Span<nint> handles = arrays.Count <= room.Length ? room[..arrays.Count] : new nint[arrays.Count];
        for (int i = 0; i < handles.Length; i++)
        {
            handles[i] = arrays[i].Handle;
        }
        return handles;
    }
}
