namespace Culvert.Samples;

/// <summary>Scales host memory in place on the device, with no copy.</summary>
internal static class Mapped
{
    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        DeviceArray<float> x = gpu.Allocate<float>(new ArrayOptions { Memory = MemoryKind.Mapped }, 5);
        using HostLease<float> values = x.Lease();
        for (int i = 0; i < 5; i++)
        {
            values.Span[i] = i;
        }
        gpu.Blas.Scal(2, x);
        gpu.Synchronize();
        Console.WriteLine(string.Join(' ', values.Span.ToArray()));
        return 0;
    }
}
