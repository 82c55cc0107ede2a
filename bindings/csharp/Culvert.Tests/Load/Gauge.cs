using System.Runtime.InteropServices;

namespace Culvert.Tests.Load;

/// <summary>Whether memory stays flat over the rounds of a load. It reads only what is this process's own.</summary>
internal sealed class Gauge(Device device)
{
    internal const int Rounds = 8;
    private const long Mib = 1 << 20;

    private readonly List<long> used = [], reserved = [], heap = [], resident = [];

    /// <summary>Call it after each round, when every object of the round is disposed or unreachable.</summary>
    internal void Read()
    {
        int collections = 0;
        do
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            // This also waits for the frees that are queued behind work.
            device.TrimPool();
        }
        while (device.MemoryPool.Used > 0 && ++collections < 10);
        GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, true, true);
        _ = TrimNativeHeap(0);
        used.Add(device.MemoryPool.Used);
        reserved.Add(device.MemoryPool.Reserved);
        heap.Add(GC.GetTotalMemory(false));
        resident.Add(Environment.WorkingSet);
    }

    /// <summary>The pool must be empty after every round. The rest may warm up for half of them, and then grow by a margin.</summary>
    internal bool IsFlat(string load)
    {
        Console.WriteLine($"csharp: {load} on {device.Id}");
        // The compiler of hot methods, and a GPU's driver, keep resident memory of their own.
        return Level("pool in use", used, 0) & used.All(bytes => bytes == 0) & Level("pool reserved", reserved, 32 * Mib) &
            Level("managed heap", heap, 2 * Mib) & Level("resident", resident, 64 * Mib);
    }

    // A leak raises every reading. Noise raises one, so the lower of the last two is what counts.
    private static bool Level(string name, List<long> readings, long margin)
    {
        bool level = readings.Skip(Rounds - 2).Min() - readings.Take(Rounds / 2).Max() <= margin;
        Console.WriteLine($"  {name}, KiB: {string.Join(' ', readings.Select(bytes => bytes / 1024))}{(level ? "" : ", which grows")}");
        return level;
    }

    [DllImport("libc", EntryPoint = "malloc_trim")]
    private static extern int TrimNativeHeap(nuint kept);
}
