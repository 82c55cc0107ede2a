namespace Culvert.Samples;

/// <summary>Takes a dot product in managed memory, which the host fills directly.</summary>
internal static class Managed
{
    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        DeviceArray<float> x = gpu.Allocate<float>(new ArrayOptions { Memory = MemoryKind.Managed }, 10);
        using HostLease<float> values = x.Lease();
        for (int i = 0; i < 10; i++)
        {
            values.Span[i] = i;
        }
        gpu.Attach(ManagedAttachment.Stream, x);
        Console.WriteLine(gpu.Blas.Dot(x, x));
        return 0;
    }
}
