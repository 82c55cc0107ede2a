namespace Culvert.Samples;

/// <summary>Finds eight clusters among half a million points.</summary>
internal static class Kmeans
{
    private const int Clusters = 8;

    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        DeviceRandom seed = gpu.Random.Create(1234);
        DeviceArray<float> truth = gpu.Random.Normal<float>(seed, 0, 10, Clusters, 16);
        DeviceArray<float> points = truth.Tile(62_500, 1) + gpu.Random.Normal<float>(seed, 0, 1, 62_500 * Clusters, 16);
        return Timing.Report(gpu, "largest error of a centre", () => (Fit(gpu, points) - truth).Abs().Max().Item());
    }

    private static DeviceArray<float> Fit(DeviceContext gpu, DeviceArray<float> points)
    {
        DeviceArray<float> centres = points[..Clusters].Eval();
        for (int step = 0; step < 5; step++)
        {
            using DeviceContext scope = gpu.Scope();
            DeviceArray<long> nearest = (points.ExpandDims(1) - centres).Square().Sum(-1).Argmin(1);
            ArrayExpression members = scope.Math.Arange<long>(Clusters).ExpandDims(1).Equal(nearest);
            centres.Assign(members.Matmul(points) / members.Sum(1, keepDims: true));
        }
        return centres;
    }
}
