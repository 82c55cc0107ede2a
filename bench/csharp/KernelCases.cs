using System.Diagnostics;
using static Culvert.Bench.Measure;

namespace Culvert.Bench;

internal static class KernelCases
{
    private const string Axpy = """
        extern "C" __global__ void axpy(const float* x, float* y, float a, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) y[i] += a * x[i];
        }
        """;

    private const int Items = 256;
    private const long Count = 1L << 28;
    private const int Queued = 8;

    internal static void Launch(DeviceContext gpu)
    {
        if (gpu.Device.Backend != "cuda")
        {
            return;
        }
        KernelGrid grid = gpu.Build(KernelSource.Cuda(Axpy)).Kernel("axpy").Grid(1, Items);
        DeviceArray<float> x = gpu.Ones<float>(Items);
        DeviceArray<float> y = gpu.Zeros<float>(Items);
        const int Batch = 1000;
        int batches = 0;
        double time = Steady(() =>
        {
            for (int i = 0; i < Batch; i++)
            {
                gpu.Launch(grid, x, y, 2f, Items);
            }
            gpu.Synchronize();
            batches++;
        });
        Demand(y[Items - 1] == 2 * Batch * batches);
        Print("launch", time / Batch);
    }

    internal static void Expression(DeviceContext gpu)
    {
        DeviceArray<float> x = gpu.Ones<float>(16);
        DeviceArray<float> y = x.FullLike(2.5f);
        DeviceArray<float> z = x.ZerosLike();
        void Step()
        {
            using DeviceContext scope = gpu.Scope();
            z.Assign((((x * 2) + y).Abs() - 0.5).Sqrt());
        }
        double time = PerCall(2000, Step, gpu.Synchronize);
        Demand(z[15] == 2);
        Print("expression", time);
    }

    internal static void Map(DeviceContext gpu)
    {
        DeviceArray<float> x = Uniform(gpu, 1);
        DeviceArray<float> y = Uniform(gpu, 2);
        DeviceArray<float> z = gpu.Zeros<float>(Count);
        double time = PerFormula(gpu, () => gpu.Map("a * x + sin(y)", [("a", 2), ("x", x), ("y", y)], z));
        for (long i = Count - 1; i >= 0; i -= 9_999_991)
        {
            Demand(Math.Abs((2 * x[i]) + Math.Sin(y[i]) - z[i]) < 1e-5);
        }
        Print("map", time);
    }

    internal static void Reduce(DeviceContext gpu)
    {
        DeviceArray<float> x = Uniform(gpu, 1);
        DeviceArray<float> sum = gpu.Zeros<float>(1);
        double time = PerFormula(gpu, () => gpu.Math.Reduce(Reduction.Sum, "x", [("x", x)], sum));
        Demand(Math.Abs((sum[0] / Count) - 0.5) < 1e-4);
        Print("reduce", time);
    }

    /// <summary>One build, as cache/compile/NONCE or cache/load/NONCE. bench.sh gives each a process of its own.</summary>
    internal static void Cache(DeviceContext gpu, string name)
    {
        bool loads = name.Split('/')[1] == "load";
        // The nonce makes the code new to every cache, the driver's too.
        var source = KernelSource.Cuda(Axpy.Replace("i < n", $"i < n && n != -{name.Split('/')[2]}", StringComparison.Ordinal));
        // Another program runs the JIT first.
        gpu.Build(KernelSource.Cuda(Axpy)).Kernel("axpy");

        long start = Stopwatch.GetTimestamp();
        KernelProgram program = gpu.Build(source);
        DeviceKernel kernel = program.Kernel("axpy");
        double time = Stopwatch.GetElapsedTime(start).TotalNanoseconds;

        DeviceArray<float> y = gpu.Ones<float>(Items);
        gpu.Launch(kernel.Grid(1, Items), gpu.Ones<float>(Items), y, 2f, Items);
        Demand(program.IsCached == loads && y[Items - 1] == 3);
        Print("cache/csharp", time, loads ? "csharp" : "baseline");
    }

    private static DeviceArray<float> Uniform(DeviceContext gpu, ulong seed) => gpu.Random.Uniform<float>(gpu.Random.Create(seed), Count);

    private static double PerFormula(DeviceContext gpu, Action call) => Steady(() =>
    {
        for (int i = 0; i < Queued; i++)
        {
            call();
        }
        gpu.Synchronize();
    }) / Queued;
}
