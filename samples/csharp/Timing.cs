using System.Diagnostics;

namespace Culvert.Samples;

internal static class Timing
{
    /// <summary>Prints the answer of some work, and the least time of five runs. The first one also compiles its kernels.</summary>
    internal static int Report(DeviceContext gpu, string label, Func<double> work)
    {
        double answer = 0;
        double least = double.PositiveInfinity;
        for (int run = 0; run < 5; run++)
        {
            using DeviceContext scope = gpu.Scope();
            long start = Stopwatch.GetTimestamp();
            answer = work();
            least = Math.Min(least, Stopwatch.GetElapsedTime(start).TotalMilliseconds);
        }
        Console.WriteLine(FormattableString.Invariant($"{label}: {answer:F4}\ntime: {least:F3} ms"));
        return 0;
    }
}
