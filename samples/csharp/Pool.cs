namespace Culvert.Samples;

/// <summary>Increments slices of an array on every device, in each of the three ways to give a pool its tasks.</summary>
internal static class Pool
{
    private const string Source = "__kernel void increment(__global int* x) { x[get_global_id(0)] += 1; }";
    private const int Slices = 32;
    private const int Slice = 64;

    internal static async Task<int> Run()
    {
        int[] data = new int[Slices * Slice];
        var tasks = Enumerable.Range(0, Slices).Select(i => Increment(data.AsMemory(i * Slice, Slice))).ToList();

        using var pool = DevicePool.Open(Devices(), KernelSource.Opencl(Source));
        Console.WriteLine($"devices: [{string.Join(", ", pool.Devices)}]");

        await Task.WhenAll(pool.InvokeAll(tasks));
        Report("all at once", data, 1);

        foreach (var task in tasks)
        {
            await pool.Submit(task);
        }
        Report("one by one", data, 2);

        Task<Device>[] futures = [.. tasks.Select(task => pool.Submit(task))];
        await Task.WhenAll(futures);
        Report("by futures", data, 3);
        return 0;
    }

    private static Func<DeviceContext, KernelProgram, Device> Increment(Memory<int> slice) => (context, program) =>
    {
        DeviceArray<int> x = context.Upload<int>(slice);
        context.Launch(program.Kernel("increment").Grid(1, Slice), [x]);
        context.Download(x, slice);
        return context.Device;
    };

    /// <summary>The cpu device runs kernels only through an OpenCL driver for the CPU.</summary>
    private static Device[] Devices()
    {
        Device[] opencl = [.. OpenclPlatform.All.SelectMany(platform => platform.Devices)];
        bool hasDriver = opencl.Any(device => device.Type == DeviceType.Cpu);
        return [.. Device.All.Where(device => hasDriver || device.Type != DeviceType.Cpu), .. opencl];
    }

    private static void Report(string way, int[] data, int expected) =>
        Console.WriteLine($"{way}: {data.Count(value => value == expected)} of {data.Length} values are {expected}");
}
