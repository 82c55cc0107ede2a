namespace Culvert.Samples;

/// <summary>Ranks 200,000 pages by two million links, which favour the early pages.</summary>
internal static class Pagerank
{
    private const int Pages = 200_000;

    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        DeviceArray<int> from = gpu.Math.Arange<int>(Pages).Repeat(10, 0);
        DeviceArray<int> to = (gpu.Random.Uniform<double>(gpu.Random.Create(1234), from.Size).Square() * (Pages - 1)).Cast<int>();
        return Timing.Report(gpu, "share of the first tenth", () => Rank(gpu, from, to)[..(Pages / 10)].Sum().Item());
    }

    private static DeviceArray<double> Rank(DeviceContext gpu, DeviceArray<int> from, DeviceArray<int> to)
    {
        DeviceArray<double> rank = gpu.Ones<double>(Pages) / Pages;
        ArrayExpression links = from.Bincount(leastBins: Pages);
        for (int step = 0; step < 10; step++)
        {
            using DeviceContext scope = gpu.Scope();
            rank.Assign((0.15 / Pages) + (0.85 * to.Bincount((rank / links).Take(from), Pages)));
        }
        return rank;
    }
}
