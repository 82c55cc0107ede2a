namespace Culvert.Samples;

/// <summary>Fits a logistic regression to half a million rows, by gradient descent.</summary>
internal static class Logistic
{
    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        DeviceRandom seed = gpu.Random.Create(1234);
        DeviceArray<float> x = gpu.Random.Normal<float>(seed, 0, 1, 500_000, 32);
        DeviceArray<float> truth = gpu.Math.Linspace<float>(-0.3, 0.3, 32);
        DeviceArray<bool> y = gpu.Random.Uniform<float>(seed, 500_000) < Chance(x, truth);
        return Timing.Report(gpu, "largest error of a weight", () => (Fit(gpu, x, y) - truth).Abs().Max().Item());
    }

    private static ArrayExpression Chance(DeviceArray<float> x, DeviceArray<float> weights) => 1 / (1 + (-x.Matmul(weights)).Exp());

    private static DeviceArray<float> Fit(DeviceContext gpu, DeviceArray<float> x, DeviceArray<bool> y)
    {
        DeviceArray<float> weights = gpu.Zeros<float>(x.Extent(1));
        for (int step = 0; step < 20; step++)
        {
            using DeviceContext scope = gpu.Scope();
            weights.Assign(weights - (4.0 / y.Size * (Chance(x, weights) - y).Matmul(x)));
        }
        return weights;
    }
}
