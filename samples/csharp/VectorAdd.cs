namespace Culvert.Samples;

/// <summary>Adds two vectors with a kernel of its own. The writes and the launch are queued, and only the read waits.</summary>
internal static class VectorAdd
{
    private const string Source = """
        __kernel void add(__global const float* a, __global const float* b, __global float* c, int n) {
            int i = get_global_id(0);
            if (i < n) c[i] = a[i] + b[i];
        }
        """;

    internal static int Run()
    {
        const int Count = 11_444_777;
        float[] a = [.. Enumerable.Range(0, Count).Select(i => (float)i)];
        float[] b = [.. Enumerable.Range(0, Count).Select(i => (float)(i % 1000))];

        using var gpu = DeviceContext.Open();
        DeviceKernel add = gpu.Build(KernelSource.Opencl(Source)).Kernel("add");
        DeviceArray<float> sums = gpu.Allocate<float>(Count);
        gpu.Launch(add.Over(Count, 256), [gpu.Upload(a), gpu.Upload(b), sums, Count]);
        float[] c = sums.ToArray();

        int correct = Enumerable.Range(0, Count).Count(i => c[i] == a[i] + b[i]);
        Console.WriteLine($"{correct} of {Count} sums are correct");
        return correct == Count ? 0 : 1;
    }
}
