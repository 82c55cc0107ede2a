using System.Diagnostics;
using Culvert.Samples;
using static Culvert.Bench.Measure;

namespace Culvert.Bench;

/// <summary>Lambdas beside the same kernels by hand: in CUDA C++ on a GPU, and in Parallel.For over heap arrays on the CPU.</summary>
internal sealed class LambdaCases(DeviceContext gpu, string name)
{
    private const int Queued = 4;

    private readonly bool isGpu = gpu.Device.Backend == "cuda";
    private readonly Random sizes = new(int.Parse(Environment.GetEnvironmentVariable("CULVERT_SEED") ?? "1", null));
    private DeviceRandom? seed;
    private DeviceKernel? byHand;

    private DeviceRandom Seed => seed ??= gpu.Random.Create((ulong)sizes.Next());

    internal void Run() => (name.Split('/')[1] switch
    {
        "axpy" => Axpy,
        "stencil" => Stencil,
        "mandelbrot" => Picture,
        "nbody" => Stars,
        "black-scholes" => Options,
        "tiled-product" => Product,
        "histogram" => Counts,
        "launch" => Launch,
        _ => (Action)First,
    })();

    private void Axpy()
    {
        int n = Size(1 << 26, 1 << 23);
        DeviceArray<float> x = Uniform(n);
        Compare(x.ZerosLike(), y => Axpy(0.5f, x.View(), y.View(), n), y => gpu.Launch(Kernel("axpy").Over(n), x, y, 0.5f, n), y => HeapTwins.Axpy(0.5f, x.ToArray(), y));
    }

    private void Axpy(float a, DeviceView<float> x, DeviceView<float> y, int n) => gpu.For(n, i => y[i] = a * x[i] + y[i]);

    private void Stencil()
    {
        (int rows, int columns) = (Size(8192, 2048), Size(8192, 2048));
        DeviceArray<float> grid = Uniform(rows, columns);
        Compare(
            grid.ZerosLike(),
            next =>
            {
                (DeviceView<float> u, DeviceView<float> v) = (grid.View(), next.View());
                gpu.For(rows - 2, columns - 2, (y, x) => v[y + 1, x + 1] = 0.25f * (u[y, x + 1] + u[y + 2, x + 1] + u[y + 1, x] + u[y + 1, x + 2]));
            },
            next => gpu.Launch(Kernel("stencil").Over((columns - 2, rows - 2), (32, 8)), grid, next, rows, columns),
            next => HeapTwins.Stencil(grid.ToArray(), next, rows, columns));
    }

    private void Picture()
    {
        (int height, int width) = (Size(4096, 512), Size(4096, 512));
        Compare(
            gpu.Zeros<byte>(height, width),
            picture => Mandelbrot.Draw(gpu, picture.View()),
            picture => gpu.Launch(Kernel("mandelbrot").Over((width, height), (32, 8)), picture, height, width, 3.2f / width),
            picture => HeapTwins.Picture(picture, height, width));
    }

    private void Stars()
    {
        int stars = Size(1 << 16, 2048);
        DeviceArray<float> places = Uniform(stars, 3);
        DeviceView<System.Numerics.Vector3> rows = Nbody.Rows(places);
        Compare(
            places.ZerosLike(),
            pulls => Nbody.Attract(gpu, rows, Nbody.Rows(pulls)),
            pulls => gpu.Launch(Kernel("nbody").Over(stars), places, pulls, stars),
            pulls => HeapTwins.Stars(places.ToArray(), pulls));
    }

    private void Options()
    {
        int n = Size(1 << 25, 1 << 19);
        (DeviceArray<float> spots, DeviceArray<float> strikes, DeviceArray<float> years) = (Uniform(n) + 1, Uniform(n) + 1, Uniform(n));
        Compare(
            spots.ZerosLike(),
            prices => BlackScholes.Price(gpu, spots.View(), strikes.View(), years.View(), prices.View()),
            prices => gpu.Launch(Kernel("black_scholes").Over(n), spots, strikes, years, prices, n),
            prices => HeapTwins.Options(spots.ToArray(), strikes.ToArray(), years.ToArray(), prices));
    }

    private void Product()
    {
        (int rows, int columns, int inner) = (Size(2048, 256), Size(2048, 256), Size(2048, 256));
        (DeviceArray<float> a, DeviceArray<float> b) = (Uniform(rows, inner), Uniform(inner, columns));
        Compare(
            gpu.Zeros<float>(rows, columns),
            c => TiledProduct.Multiply(gpu, a.View(), b.View(), c.View()),
            c => gpu.Launch(Kernel("tiled_product").Over((columns, rows), (16, 16)), a, b, c, rows, columns, inner),
            c => HeapTwins.Product(a.ToArray(), b.ToArray(), c, rows, columns, inner));
    }

    private void Counts()
    {
        int n = Size(1 << 27, 1 << 23);
        DeviceArray<float> values = gpu.Random.Normal<float>(Seed, 0, 1, n);
        Compare(
            gpu.Zeros<int>(Histogram.Bins),
            counts => Histogram.Count(gpu, values.View(), counts.View()),
            counts => gpu.Launch(Kernel("histogram").Grid((n - 1) / Histogram.Stretch + 1, Histogram.Bins), values, counts, n),
            counts => HeapTwins.Counts(values.ToArray(), counts));
    }

    /// <summary>A lambda that is made once must leave no garbage at all.</summary>
    private void Launch()
    {
        (DeviceArray<float> xs, DeviceArray<float> ys) = (gpu.Ones<float>(256), gpu.Zeros<float>(256));
        (DeviceView<float> x, DeviceView<float> y) = (xs.View(), ys.View());
        KernelGrid grid = Kernel("axpy").Grid(1, 256);
        Print($"{name}/csharp", PerCall(1000, () => gpu.Launch(grid, xs, ys, 2f, 256), gpu.Synchronize, 101), "by-hand");
        Print($"{name}/csharp", PerCall(1000, () => Axpy(2, x, y, 256), gpu.Synchronize, 101));
        Demand(ys.ToArray()[255] == 2 * 2 * 202_000);

        Action<int> kept = i => y[i] = x[i];
        PerCall(1000, () => gpu.For(256, kept), gpu.Synchronize);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int call = 0; call < 1000; call++)
        {
            gpu.For(256, kept);
        }
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        Console.Error.WriteLine($"{name}: 1,000 launches from C# allocated {bytes} bytes");
    }

    /// <summary>The process has done nothing but open the device and upload.</summary>
    private void First()
    {
        (DeviceArray<float> x, DeviceArray<float> y) = (gpu.Upload<float>([1, 2]), gpu.Upload<float>([3, 4]));
        gpu.Synchronize();
        long start = Stopwatch.GetTimestamp();
        Axpy(2, x.View(), y.View(), 2);
        gpu.Synchronize();
        Print(name, Stopwatch.GetElapsedTime(start).TotalNanoseconds);
        Demand(y.ToArray()[1] == 8);
    }

    /// <summary>Each starts from the same zeros, and their first results must agree.</summary>
    private void Compare<T>(DeviceArray<T> zeros, Action<DeviceArray<T>> lambda, Action<DeviceArray<T>> kernel, Func<T[], Action> onHeap) where T : unmanaged
    {
        DeviceArray<T> own = zeros.Eval();
        lambda(own);
        T[] heap = isGpu ? [] : zeros.ToArray();
        Action rival = isGpu ? () => kernel(zeros) : onHeap(heap);
        rival();
        Demand(own.Abs().Max().Item() > 0 && (own - (isGpu ? zeros : gpu.Upload<T>(heap, zeros.Shape))).Abs().Max().Item() == 0);
        Print($"{name}/csharp", Time(rival), isGpu ? "by-hand" : "Parallel");
        Print($"{name}/csharp", Time(() => lambda(own)));
    }

    private double Time(Action work) => Steady(() =>
    {
        for (int k = 0; k < Queued; k++)
        {
            work();
        }
        gpu.Synchronize();
    }) / Queued;

    /// <summary>From the size for its device up to half as much again.</summary>
    private int Size(int onGpu, int onCpu) => (int)((isGpu ? onGpu : onCpu) * (1 + sizes.NextDouble() / 2));

    private DeviceArray<float> Uniform(params long[] shape) => gpu.Random.Uniform<float>(Seed, shape);

    private DeviceKernel Kernel(string kernel) =>
        byHand ??= gpu.Build(KernelSource.File(Environment.GetEnvironmentVariable("BENCH_KERNELS")!), new BuildOptions { Flags = ["--fmad=false"] }).Kernel(kernel);
}
