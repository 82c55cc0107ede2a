using static Culvert.Samples.Examples;

namespace Culvert.Samples;

/// <summary>Draws circles, squares, triangles and crosses of any place, size and angle, on a noisy ground.</summary>
internal static class Shapes
{
    internal static Examples Draw(DeviceContext gpu, DeviceRandom generator, int count)
    {
        byte[] pixels = new byte[count * Area];
        byte[] labels = new byte[count];
        using DeviceArray<float> drawn = gpu.Allocate<float>(Area + 4);
        for (int i = 0; i < count; i++)
        {
            gpu.Random.Uniform(generator, drawn);
            float[] chance = drawn.ToArray();
            double radius = 6 + (4.0 * chance[Area]);
            (double sin, double cos) = Math.SinCos(2 * Math.PI * chance[Area + 1]);
            labels[i] = (byte)(i % 4);
            for (int at = 0; at < Area; at++)
            {
                double x = (at % Side) - 10.5 - (6.0 * chance[Area + 2]);
                double y = (at / Side) - 10.5 - (6.0 * chance[Area + 3]);
                double away = Distance(labels[i], (cos * x) + (sin * y), (cos * y) - (sin * x), radius);
                pixels[(i * Area) + at] = (byte)((200 * Math.Max(0, 1 - (Math.Abs(away) / 1.5))) + (55.0 * chance[at]));
            }
        }
        return new(pixels, labels);
    }

    /// <summary>How far a point lies from the line of an upright shape about the origin.</summary>
    private static double Distance(int shape, double x, double y, double radius) => shape switch
    {
        0 => Math.Sqrt((x * x) + (y * y)) - radius,
        1 => Math.Max(Math.Abs(x), Math.Abs(y)) - (0.75 * radius),
        2 => Math.Max((0.866 * Math.Abs(x)) + (0.5 * y), -y) - (0.5 * radius),
        _ => Math.Max(Math.Min(Math.Abs(x), Math.Abs(y)), Math.Sqrt((x * x) + (y * y)) - radius),
    };
}
