using Culvert.Flat;

namespace Culvert;

/// <summary>Has the objects that a program forgets closed in time.</summary>
internal static class Reaper
{
    private static readonly Lock Collecting = new();

    /// <summary>The collector cannot see native memory, so Culvert says when that calls for it. Other threads wait here.</summary>
    internal static void CollectIfDue(nint made)
    {
        if (!RuntimeApi.CollectionDue(made))
        {
            return;
        }
        lock (Collecting)
        {
            if (RuntimeApi.CollectionDue(0))
            {
                Collect();
                RuntimeApi.CollectionDone(GC.GetTotalMemory(false));
            }
        }
    }

    /// <summary>The wait for the finalizers is bounded, because one of the program's may need a lock that the caller holds.</summary>
    internal static void Collect()
    {
        GC.Collect();
        var waiter = new Thread(GC.WaitForPendingFinalizers, 256 << 10) { IsBackground = true, Name = "culvert-reaper" };
        try
        {
            waiter.UnsafeStart();
        }
        catch (OutOfMemoryException)
        {
            GC.WaitForPendingFinalizers();
            return;
        }
        waiter.Join(TimeSpan.FromSeconds(2));
    }
}
