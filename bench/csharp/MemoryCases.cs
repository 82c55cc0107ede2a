using static Culvert.Bench.Measure;

namespace Culvert.Bench;

internal static class MemoryCases
{
    internal static void Transfer(DeviceContext gpu, string name)
    {
        string size = name.Split('/') is [_, string given] ? given : "256MiB";
        int bytes = int.Parse(size.TrimEnd('K', 'M', 'i', 'B'), null) << (size.Contains('M') ? 20 : size.Contains('K') ? 10 : 0);
        float[] sent = [.. Enumerable.Range(0, bytes / sizeof(float)).Select(i => i % 1000)];
        DeviceArray<float> x = gpu.Upload(sent);
        float[] received = x.ToArray();
        Array.Fill(received, -1);
        int runs = Math.Clamp((1 << 30) / bytes, 11, 3001);
        if (name.StartsWith("upload", StringComparison.Ordinal))
        {
            Print(name, PerCall(1, () => gpu.Upload(sent, x), gpu.Synchronize, runs));
            gpu.Download(x, received);
        }
        else
        {
            Print(name, PerCall(1, () => gpu.Download(x, received), null, runs));
        }
        Demand(sent.SequenceEqual(received));
    }

    /// <summary>Each scal grows a vector of ones a little, so that its length shows how many ran.</summary>
    internal static void SmallCalls(DeviceContext gpu, string name)
    {
        int size = name switch { "call" => 0, "dot" => 1024, _ => 256 };
        DeviceArray<float> x = gpu.Ones<float>(size);
        const float Growth = 1.00001f;
        void Scal() => gpu.Blas.Scal(Growth, x);
        void Dot() => Demand(gpu.Blas.Dot(x, x) == size);
        double Replays()
        {
            DeviceGraph graph = gpu.Record(() => Repeat(100, Scal));
            return PerCall(10, () => gpu.Replay(graph), gpu.Synchronize);
        }
        Print(name, name switch
        {
            "call" => PerCall(100_000, Scal),
            "scal" => PerCall(1000, Scal, gpu.Synchronize),
            "dot" => PerCall(200, Dot),
            "allocate" => PerCall(1000, () => gpu.Allocate<float>(16 << 20).Dispose(), gpu.Synchronize, 201),
            _ => Replays(),
        });
        float squares = gpu.Blas.Dot(x, x);
        int calls = name is "scal" or "graph" ? 62_000 : 0;
        Demand(Math.Abs(squares - (size * Math.Pow(Growth, 2 * calls))) <= 0.02 * squares);
        if (name == "call")
        {
            Action call = Scal;
            long before = GC.GetAllocatedBytesForCurrentThread();
            Repeat(1_000_000, call);
            long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
            Console.Error.WriteLine($"call: C# makes {garbage} bytes of garbage in a million calls");
        }
    }

    private static void Repeat(int count, Action action)
    {
        for (int i = 0; i < count; i++)
        {
            action();
        }
    }
}
