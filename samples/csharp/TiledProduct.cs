namespace Culvert.Samples;

/// <summary>Multiplies matrices with groups that share tiles, and compares the product with the library's.</summary>
internal static class TiledProduct
{
    private const int Tile = 16;

    internal static int Run()
    {
        using var gpu = DeviceContext.Open();
        DeviceRandom seed = gpu.Random.Create(1234);
        DeviceArray<float> a = gpu.Random.Uniform<float>(seed, 300, 200);
        DeviceArray<float> b = gpu.Random.Uniform<float>(seed, 200, 250);
        DeviceArray<float> c = gpu.Allocate<float>(300, 250);
        return Timing.Report(gpu, "largest difference", () =>
        {
            Multiply(gpu, a.View(), b.View(), c.View());
            return (c - a.Matmul(b)).Abs().Max().Item();
        });
    }

    internal static void Multiply(DeviceContext gpu, DeviceView<float> a, DeviceView<float> b, DeviceView<float> c)
    {
        (int rows, int columns, int inner) = (c.Extent(0), c.Extent(1), a.Extent(1));
        gpu.ForGroups((rows + Tile - 1) / Tile, (columns + Tile - 1) / Tile, Tile * Tile, group =>
        {
            (int top, int left) = (group.IndexAlong(0) * Tile, group.IndexAlong(1) * Tile);
            float[] ofA = new float[Tile * Tile], ofB = new float[Tile * Tile], sums = new float[Tile * Tile];
            for (int first = 0; first < inner; first += Tile)
            {
                group.For(Tile, Tile, (y, x) =>
                {
                    ofA[y * Tile + x] = top + y < rows && first + x < inner ? a[top + y, first + x] : 0;
                    ofB[y * Tile + x] = first + y < inner && left + x < columns ? b[first + y, left + x] : 0;
                });
                group.For(Tile, Tile, (y, x) =>
                {
                    float sum = sums[y * Tile + x];
                    for (int k = 0; k < Tile; k++)
                    {
                        sum = MathF.FusedMultiplyAdd(ofA[y * Tile + k], ofB[k * Tile + x], sum);
                    }
                    sums[y * Tile + x] = sum;
                });
            }
            group.For(Tile, Tile, (y, x) =>
            {
                if (top + y < rows && left + x < columns)
                {
                    c[top + y, left + x] = sums[y * Tile + x];
                }
            });
        });
    }
}
