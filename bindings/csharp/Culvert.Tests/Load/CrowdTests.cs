namespace Culvert.Tests.Load;

/// <summary>Very many threads: one after another, and all at once.</summary>
internal sealed class CrowdTests : UnderLoad
{
    public void TenThousandShortLivedThreadsLeakNothing()
    {
        var gauge = new Gauge(Gpu.Device);
        for (int round = 0; round < Gauge.Rounds; round++)
        {
            for (int made = 0; made < 10_000 / Gauge.Rounds; made += 10)
            {
                Start(10, LiveBriefly).Wait();
            }
            gauge.Read();
        }
        True(gauge.IsFlat("10000 short-lived threads"));
    }

    public static void FiveHundredThreadsOnTheCpuAllGetRightAnswers()
    {
        using var together = new Barrier(500);
        Start(500, index =>
        {
            together.SignalAndWait();
            using var cpu = DeviceContext.Open(Device.Find("cpu"));
            double k = index + 1;
            MultiplyAndSolve(cpu, 80, k);
            DeviceArray<float> x = cpu.Convert<float>(Filled(cpu, k, 4, 16, 18, 18));
            DeviceArray<float> y = cpu.Dnn.Convolution(x, cpu.Ones<float>(16, 16, 3, 3), null);
            SumIs(k * 144 * 4 * 16 * 16 * 16, cpu, cpu.Convert<double>(y));
        }).Wait();
    }

    // It touches all that a thread has of its own: a current device, a text and an error record.
    private void LiveBriefly(int index)
    {
        Gpu.Device.SetCurrent();
        using var own = DeviceContext.Open();
        DeviceArray<double> x = own.Upload<double>([index, 1]);
        SumIs(index + 1, own, x);
        Same(["array 2 float64"], own.DescribeLive());
        x.Dispose();
        Throws<CulvertException>("is closed", () => own.Fill(2, x));
    }
}
