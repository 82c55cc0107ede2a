using System.Diagnostics;

namespace Culvert.Samples;

internal static class Timing
{
    /// <summary>Prints the answer of some work, and the least time of five or more runs, over 0.3 s after one that compiles.</summary>
    internal static int Report(DeviceContext gpu, string label, Func<double> work)
    {
        double answer = 0;
        double least = double.PositiveInfinity;
        double total = 0;
        for (int run = 0; run < 5 || total < 300; run++)
        {
            using DeviceContext scope = gpu.Scope();
            long start = Stopwatch.GetTimestamp();
            answer = work();
            double time = Stopwatch.GetElapsedTime(start).TotalMilliseconds;
            least = Math.Min(least, time);
            total += run > 0 ? time : 0;
        }
        Console.WriteLine(FormattableString.Invariant($"{label}: {answer:F4}\ntime: {least:F3} ms"));
        return 0;
    }
}
