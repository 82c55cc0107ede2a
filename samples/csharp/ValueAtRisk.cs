namespace Culvert.Samples;

/// <summary>Finds the loss of a portfolio that one in a hundred of a million drawn futures exceeds.</summary>
internal static class ValueAtRisk
{
    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        DeviceArray<float> shocks = gpu.Random.Normal<float>(gpu.Random.Create(1234), 0, 1, 1_000_000, 32);
        DeviceArray<float> volatility = gpu.Math.Linspace<float>(0.01, 0.04, 32);
        DeviceArray<float> holdings = gpu.Math.Linspace<float>(200, 100, 32);
        return Timing.Report(gpu, "value at risk", () =>
        {
            ArrayExpression returns = ((shocks * volatility) - (volatility.Square() / 2)).Expm1();
            return (-returns * holdings).Sum(1).Quantile(0.99).Item();
        });
    }
}
