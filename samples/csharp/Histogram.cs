namespace Culvert.Samples;

/// <summary>Counts values into bins. Each group counts a stretch in shared memory, and then adds its counts to the whole.</summary>
internal static class Histogram
{
    internal const int Bins = 256;
    internal const int Stretch = 16_384;

    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        DeviceArray<float> values = gpu.Random.Normal<float>(gpu.Random.Create(1234), 0, 1, 10_000_000);
        return Timing.Report(gpu, "share within one deviation", () =>
        {
            DeviceArray<int> counts = gpu.Zeros<int>(Bins);
            Count(gpu, values.View(), counts.View());
            return counts[Bin(-1)..Bin(1)].Sum().Item() / values.Size;
        });
    }

    internal static void Count(DeviceContext gpu, DeviceView<float> values, DeviceView<int> counts)
    {
        int length = values.Length;
        gpu.ForGroups((length + Stretch - 1) / Stretch, Bins, group =>
        {
            int first = group.Index * Stretch;
            int[] own = new int[Bins];
            group.For(Math.Min(Stretch, length - first), k => own[Bin(values[first + k])]++);
            group.For(Bins, bin => Interlocked.Add(ref counts[bin], own[bin]));
        });
    }

    /// <summary>The bins cover -4 to 4, and the outer two take the rest.</summary>
    internal static int Bin(float value) => Math.Clamp((int)((value + 4) * (Bins / 8f)), 0, Bins - 1);
}
