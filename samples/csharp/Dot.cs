using System.Diagnostics;

namespace Culvert.Samples;

/// <summary>Times a dot product whose result comes to the host, and one whose result stays on the device.</summary>
internal static class Dot
{
    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        const int Runs = 100;
        DeviceArray<float> x = gpu.Ones<float>(1_000_000);
        DeviceArray<float> onDevice = gpu.Allocate<float>();
        // The first call loads the library.
        float sum = gpu.Blas.Dot(x, x);

        var clock = Stopwatch.StartNew();
        for (int i = 0; i < Runs; i++)
        {
            sum = gpu.Blas.Dot(x, x);
        }
        Console.WriteLine($"to the host: {sum:F0} in {clock.Elapsed.TotalMicroseconds / Runs:F1} us");

        clock.Restart();
        for (int i = 0; i < Runs; i++)
        {
            gpu.Blas.Dot(x, x, onDevice);
        }
        sum = onDevice.ToArray()[0];
        Console.WriteLine($"left on the device: {sum:F0} in {clock.Elapsed.TotalMicroseconds / Runs:F1} us");
        return 0;
    }
}
