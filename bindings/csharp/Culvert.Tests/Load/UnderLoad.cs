namespace Culvert.Tests.Load;

/// <summary>What the load tests share.</summary>
internal abstract class UnderLoad : OnDevice
{
    /// <summary>Starts so many new threads, each with its index.</summary>
    protected static Task Start(int count, Action<int> work) => Task.WhenAll(Enumerable.Range(0, count).Select(index =>
        Task.Factory.StartNew(() => work(index), CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default)));

    protected static DeviceArray<double> Filled(DeviceStream stream, double value, params long[] shape)
    {
        DeviceArray<double> array = stream.Allocate<double>(shape);
        stream.Fill(value, array);
        return array;
    }

    protected static void SumIs(double expected, DeviceStream stream, DeviceArray x) => Near(1, stream.Math.Sum("x", ("x", x)) / expected);

    /// <summary>With A = J + k·I, where J is all ones, A·J is n + k everywhere, and solving for that gives J again.</summary>
    protected static void MultiplyAndSolve(DeviceStream stream, int n, double k)
    {
        double[] values = [.. Enumerable.Range(0, n * n).Select(i => i % (n + 1) == 0 ? 1 + k : 1)];
        DeviceArray<double> a = stream.Upload(values, n, n);
        DeviceArray<double> b = stream.Blas.Gemm(a, Filled(stream, 1, n, n));
        SumIs((n + k) * n * n, stream, b);
        Near(0, stream.Math.Max("abs(x - 1)", ("x", stream.Solver.Solve(stream.Solver.Lu(a), b))));
    }
}
