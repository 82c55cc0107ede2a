using System.Diagnostics;

namespace Culvert.Tests;

/// <summary>What a whole program sees: how much memory it takes, and how it ends. Each part of Run is one.</summary>
internal sealed class ProcessTests : OnDevice
{
    internal const string Flag = "--program";
    private const long Gib = 1 << 30;

    public static void ForgottenObjectsAreCollected() => Ends("forget", 0);

    public static void ExitEndsAProgramThatIsMultiplying() => Ends("exit", 42);

    internal static int Run(string name)
    {
        using var gpu = DeviceContext.Open(name == "exit" ? Device.Find("cpu") : null);
        if (name == "exit")
        {
            ExitWhileMultiplying(gpu);
        }
        long before = Environment.WorkingSet;
        Forget(10_000, _ => gpu.Allocate<float>(1 << 20));
        DeviceArray<float> x = gpu.Ones<float>(2 << 20);
        Forget(150, i => gpu.Copy(x.Slice(0, 0, x.Size - (1024 * i))));
        const int n = 1 << 19;
        int[] offsets = [.. Enumerable.Range(0, n + 1)];
        double[] values = [.. Enumerable.Repeat(1.0, n)];
        Forget(80, _ => gpu.Sparse.FromCsr<double>(n, n, offsets, offsets.AsSpan(0, n), values));
        True(gpu.Device.MemoryPool.Peak < Gib / 2, $"the pool's peak, {gpu.Device.MemoryPool.Peak}, is small");
        using var self = Process.GetCurrentProcess();
        True(self.PeakWorkingSet64 - before < Gib, $"the resident peak, {self.PeakWorkingSet64}, is small");
        return 0;
    }

    private static void Forget(int count, Func<int, DeviceResource> make)
    {
        for (int i = 0; i < count; i++)
        {
            True(make(i).IsOpen);
        }
    }

    private static void ExitWhileMultiplying(DeviceContext cpu)
    {
        DeviceArray<double> a = cpu.Ones<double>(1500, 1500);
        DeviceArray<double> c = cpu.Blas.Gemm(a, a);
        new Thread(() =>
        {
            Thread.Sleep(100);
            Environment.Exit(42);
        }).Start();
        while (c.IsOpen)
        {
            cpu.Blas.Gemm(1.0, a, a, 0.0, c);
        }
    }

    private static void Ends(string name, int status)
    {
        using var child = Process.Start(Environment.ProcessPath!, [typeof(ProcessTests).Assembly.Location, Flag, name]);
        if (!child.WaitForExit(TimeSpan.FromSeconds(200)))
        {
            child.Kill();
            throw new TimeoutException($"the program {name} has not ended");
        }
        Equal(status, child.ExitCode);
    }
}
