namespace Culvert.Samples;

/// <summary>Finds the mean sale of each of a thousand shops, over 50 million rows.</summary>
internal static class GroupBy
{
    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        DeviceRandom seed = gpu.Random.Create(1234);
        DeviceArray<int> shops = gpu.Random.Integers(seed, 0, 999, 50_000_000);
        DeviceArray<float> sales = gpu.Random.Uniform<float>(seed, shops.Size);
        sales.Assign(sales + shops);
        return Timing.Report(gpu, "best mean sale", () => (shops.Bincount(sales) / shops.Bincount()).Max().Item());
    }
}
