using System.Diagnostics;

namespace Culvert.Bench;

internal static class Measure
{
    /// <summary>Prints the median time of some runs of the work, after one to warm up. Each result is checked, untimed.</summary>
    internal static void Median<T>(string name, int runs, Func<T> work, Predicate<T> isRight)
    {
        var times = new List<double>();
        for (int run = 0; run <= runs; run++)
        {
            long start = Stopwatch.GetTimestamp();
            T result = work();
            times.Add((Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency);
            if (!isRight(result))
            {
                throw new InvalidOperationException($"{name}: the result is wrong");
            }
        }
        Console.WriteLine($"{name}\tcsharp\t{times.Skip(1).Order().ElementAt(runs / 2):F1}");
    }
}
