using static System.MathF;

namespace Culvert.Samples;

/// <summary>Prices call options by Black and Scholes's formula, and checks one of the prices by simulation.</summary>
internal static class BlackScholes
{
    private const int Paths = 1 << 21;
    private const float Rate = 0.05f;
    private const float Volatility = 0.2f;

    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        DeviceArray<float> strikes = gpu.Upload<float>([90, 100, 110]);
        DeviceArray<float> prices = strikes.EmptyLike();
        Price(gpu, strikes.FullLike(100).View(), strikes.View(), strikes.OnesLike().View(), prices.View());

        RandomStreams streams = gpu.Random.Streams(gpu.Random.Create(1234), Paths, 4);
        float payoffs = gpu.Sum(Paths, path =>
        {
            ItemRandom random = streams.Of(path);
            float growth = Rate - Volatility * Volatility / 2;
            for (int quarter = 0; quarter < 4; quarter++)
            {
                growth += Volatility / 2 * random.NextGaussianSingle();
            }
            return Max(100 * Exp(growth) - 100, 0);
        });
        Console.WriteLine($"by the formula: {prices.ToArray()[1]:F2}\nby simulation: {payoffs / Paths * Exp(-Rate):F2}");
        return 0;
    }

    internal static void Price(DeviceContext gpu, DeviceView<float> spots, DeviceView<float> strikes, DeviceView<float> years, DeviceView<float> prices) =>
        gpu.For(prices.Length, i => prices[i] = Call(spots[i], strikes[i], years[i]));

    internal static float Call(float spot, float strike, float years)
    {
        float spread = Volatility * Sqrt(years);
        float d = (Log(spot / strike) + (Rate + Volatility * Volatility / 2) * years) / spread;
        return spot * ShareBelow(d) - strike * Exp(-Rate * years) * ShareBelow(d - spread);
    }

    /// <summary>The normal distribution, by formula 26.2.17 of Abramowitz and Stegun.</summary>
    private static float ShareBelow(float x)
    {
        float k = 1 / (1 + 0.2316419f * Abs(x));
        float series = k * (0.31938154f + k * (-0.35656378f + k * (1.7814779f + k * (-1.8212559f + k * 1.3302745f))));
        float tail = 0.3989423f * Exp(-0.5f * x * x) * series;
        return x > 0 ? 1 - tail : tail;
    }
}
