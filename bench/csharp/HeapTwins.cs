using System.Numerics;
using System.Runtime.InteropServices;
using Culvert.Samples;

namespace Culvert.Bench;

/// <summary>The lambdas' work as a C# programmer writes it for the CPU. A grid has an item for each row.</summary>
internal static class HeapTwins
{
    private const int Tile = 16;

    internal static Action Axpy(float a, float[] x, float[] y) => Twin(x.Length, i => y[i] = a * x[i] + y[i]);

    internal static Action Stencil(float[] u, float[] v, int rows, int columns) => Twin(rows - 2, y =>
    {
        for (int i = (y + 1) * columns + 1; i < (y + 2) * columns - 1; i++)
        {
            v[i] = 0.25f * (u[i - columns] + u[i + columns] + u[i - 1] + u[i + 1]);
        }
    });

    internal static Action Picture(byte[] picture, int height, int width) => Twin(height, y =>
    {
        float pixel = 3.2f / width;
        for (int x = 0; x < width; x++)
        {
            picture[y * width + x] = Mandelbrot.Grey((x - 0.7f * width) * pixel, (y - 0.5f * height) * pixel);
        }
    });

    internal static Action Stars(float[] places, float[] pulls) => Twin(places.Length / 3, i =>
    {
        Span<Vector3> stars = MemoryMarshal.Cast<float, Vector3>(places.AsSpan());
        (Vector3 own, Vector3 pull) = (stars[i], Vector3.Zero);
        foreach (Vector3 other in stars)
        {
            pull = Nbody.Pulled(pull, other - own);
        }
        pull.CopyTo(pulls, 3 * i);
    });

    internal static Action Options(float[] spots, float[] strikes, float[] years, float[] prices) =>
        Twin(prices.Length, i => prices[i] = BlackScholes.Call(spots[i], strikes[i], years[i]));

    internal static Action Product(float[] a, float[] b, float[] c, int rows, int columns, int inner)
    {
        int across = (columns + Tile - 1) / Tile;
        return Twin((rows + Tile - 1) / Tile * across, number =>
        {
            (int top, int left) = (number / across * Tile, number % across * Tile);
            for (int first = 0; first < inner; first += Tile)
            {
                for (int y = top; y < Math.Min(top + Tile, rows); y++)
                {
                    for (int x = left; x < Math.Min(left + Tile, columns); x++)
                    {
                        float sum = first == 0 ? 0 : c[y * columns + x];
                        for (int k = first; k < Math.Min(first + Tile, inner); k++)
                        {
                            sum = MathF.FusedMultiplyAdd(a[y * inner + k], b[k * columns + x], sum);
                        }
                        c[y * columns + x] = sum;
                    }
                }
            }
        });
    }

    internal static Action Counts(float[] values, int[] counts) => Twin((values.Length - 1) / Histogram.Stretch + 1, number =>
    {
        int[] own = new int[Histogram.Bins];
        foreach (float value in values.AsSpan(number * Histogram.Stretch, Math.Min(Histogram.Stretch, values.Length - number * Histogram.Stretch)))
        {
            own[Histogram.Bin(value)]++;
        }
        for (int bin = 0; bin < own.Length; bin++)
        {
            Interlocked.Add(ref counts[bin], own[bin]);
        }
    });

    private static Action Twin(int items, Action<int> item) => () => Parallel.For(0, items, item);
}
