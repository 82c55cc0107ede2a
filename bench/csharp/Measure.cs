using System.Diagnostics;

namespace Culvert.Bench;

internal static class Measure
{
    internal static void Demand(bool holds)
    {
        if (!holds)
        {
            throw new InvalidOperationException("the result is wrong");
        }
    }

    internal static void Print(string name, double nanoseconds, string contender = "csharp") => Console.WriteLine($"{name}\t{contender}\t{nanoseconds:F1}");

    /// <summary>Prints the median time of some runs of the work, after one to warm up. Each result is checked, untimed.</summary>
    internal static void Median<T>(string name, int runs, Func<T> work, Predicate<T> isRight)
    {
        Time(1, work, isRight);
        Print(name, Time(runs, work, isRight));
    }

    /// <summary>The median time of the work, in at least 3 runs and 0.7 s, after 0.3 s of warming up.</summary>
    internal static double Steady(Action work)
    {
        Repeat(work, 1, 3e8);
        return Repeat(work, 3, 7e8);
    }

    /// <summary>The median time of one call, in batches that each end with a finish. As many batches warm up the JIT.</summary>
    internal static double PerCall(int batch, Action call, Action? finish = null, int batches = 31)
    {
        bool Run()
        {
            for (int i = 0; i < batch; i++)
            {
                call();
            }
            finish?.Invoke();
            return true;
        }
        Time(batches, Run, done => done);
        return Time(batches, Run, done => done) / batch;
    }

    private static double Repeat(Action work, int runs, double nanoseconds)
    {
        var times = new List<double>();
        for (double total = 0; times.Count < runs || total < nanoseconds; total += times[^1])
        {
            long start = Stopwatch.GetTimestamp();
            work();
            times.Add(Stopwatch.GetElapsedTime(start).TotalNanoseconds);
        }
        return times.Order().ElementAt(times.Count / 2);
    }

    private static double Time<T>(int runs, Func<T> work, Predicate<T> isRight)
    {
        double[] times = new double[runs];
        for (int run = 0; run < runs; run++)
        {
            long start = Stopwatch.GetTimestamp();
            T result = work();
            times[run] = (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency;
            Demand(isRight(result));
        }
        return times.Order().ElementAt(runs / 2);
    }
}
