using static Culvert.Bench.Measure;

namespace Culvert.Bench;

internal static class DenseCases
{
    private const int LuSize = 8192;
    private const int Last = LuSize - 1;

    internal static void Gemm(DeviceContext gpu, string name)
    {
        int n = name == "cpu-gemm" ? 2048 : 4096;
        float[] hostA = Scattered(n * n, 0x9e3779b1);
        float[] hostB = Scattered(n * n, 0x85ebca6b);
        float[] hostC = new float[n * n];
        DeviceArray<float> a = gpu.Upload(hostA, n, n);
        DeviceArray<float> b = gpu.Upload(hostB, n, n);
        DeviceArray<float> c = gpu.Allocate<float>(n, n);

        double time;
        if (name == "gemm-heap")
        {
            time = Steady(() =>
            {
                gpu.Upload(hostA, a);
                gpu.Upload(hostB, b);
                gpu.Blas.Gemm(1, a, b, 0, c);
                gpu.Download(c, hostC);
            });
        }
        else
        {
            // The column-major case is cᵀ = bᵀ aᵀ, on the same memory.
            time = name == "gemm/column" ? OnDevice(gpu, b.Transpose(), a.Transpose(), c.Transpose()) : OnDevice(gpu, a, b, c);
            gpu.Download(c, hostC);
        }

        CheckProduct(n, hostA, hostB, hostC);
        Print(name, time);
    }

    /// <summary>The time for one of many products, which some threads share out. Each thread has a context of its own.</summary>
    internal static void Callers(Device device, string name)
    {
        const int N = 512, Products = 640;
        int threads = int.Parse(name.Split('/')[1], System.Globalization.CultureInfo.InvariantCulture);
        float[] hostA = Scattered(N * N, 0x9e3779b1);
        float[] hostB = Scattered(N * N, 0x85ebca6b);
        void Call()
        {
            using var own = DeviceContext.Open(device);
            DeviceArray<float> a = own.Upload(hostA, N, N), b = own.Upload(hostB, N, N), c = own.Allocate<float>(N, N);
            for (int i = 0; i < Products / threads; i++)
            {
                own.Blas.Gemm(1, a, b, 0, c);
            }
            CheckProduct(N, hostA, hostB, c.ToArray());
        }
        Task Start(int _) => Task.Factory.StartNew(Call, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);
        Print(name, Steady(() => Task.WaitAll([.. Enumerable.Range(0, threads).Select(Start)])) / Products);
    }

    private static void CheckProduct(int n, float[] a, float[] b, float[] c)
    {
        for (int i = n - 1; i >= 0; i -= 97)
        {
            int j = i * 31 % n;
            double sum = Enumerable.Range(0, n).Sum(k => (double)a[(i * n) + k] * b[(k * n) + j]);
            Demand(Math.Abs(c[(i * n) + j] - sum) < 2e-5 * sum);
        }
    }

    internal static void Lu(DeviceContext gpu, string name)
    {
        DeviceArray<double> a = LuMatrix(gpu);
        gpu.Random.Uniform(gpu.Random.Create(1234), a);
        Print(name, name == "dense" ? LuFactors(gpu, a) : LuChecked(gpu, a));
    }

    internal static void Uniform(DeviceContext gpu)
    {
        const int Count = 1 << 28;
        DeviceRandom generator = gpu.Random.Create(1234);
        DeviceArray<float> x = gpu.Allocate<float>(Count);
        double time = Steady(() =>
        {
            gpu.Random.Uniform(generator, x);
            gpu.Synchronize();
        });
        float[] end = x.Slice(0, Count - (1 << 16), Count).ToArray();
        Demand(end.Min() > 0 && end.Max() <= 1 && Math.Abs(end.Average() - 0.5) < 0.01);
        Print("random", time);
    }

    /// <summary>A GPU's speed depends on the data, so every contender has these same values.</summary>
    private static float[] Scattered(int count, uint multiplier) =>
        [.. Enumerable.Range(0, count).Select(i => (((uint)i * multiplier) >> 8) / (float)(1 << 24))];

    private static double OnDevice(DeviceContext gpu, DeviceArray<float> a, DeviceArray<float> b, DeviceArray<float> c) => Steady(() =>
    {
        gpu.Blas.Gemm(1, a, b, 0, c);
        gpu.Synchronize();
    });

    /// <summary>Column-major, like the baseline's.</summary>
    private static DeviceArray<double> LuMatrix(DeviceContext gpu) => gpu.Allocate<double>(LuSize, LuSize).Transpose();

    private static double LuFactors(DeviceContext gpu, DeviceArray<double> a)
    {
        DeviceArray<long> p = gpu.Allocate<long>(LuSize);
        DeviceArray<double> l = LuMatrix(gpu);
        DeviceArray<double> u = LuMatrix(gpu);
        double time = Steady(() =>
        {
            gpu.Solver.LuFactors(a, p, l, u);
            gpu.Synchronize();
        });
        // The last diagonal entry of l u depends on every step of the elimination.
        Demand(Math.Abs(gpu.Blas.Dot(l.Index(0, Last), u.Index(1, Last)) - a[p[Last], Last]) < 1e-9);
        return time;
    }

    private static double LuChecked(DeviceContext gpu, DeviceArray<double> a)
    {
        var options = new SolverOptions { RefinementSteps = 0 };
        double time = Steady(() =>
        {
            gpu.Solver.Factor(a, SolverMethod.Lu, options).Dispose();
            gpu.Synchronize();
        });
        // A column of the matrix solves to a unit vector.
        DeviceArray<double> x = gpu.Solver.Solve(gpu.Solver.Factor(a, SolverMethod.Lu, options), a.Index(1, Last));
        Demand(Math.Abs(x[Last] - 1) + Math.Abs(gpu.Blas.Asum(x) - 1) < 1e-4);
        return time;
    }
}
