namespace Culvert.Samples;

/// <summary>Draws the Mandelbrot set with a lambda over a grid, and writes a PNG.</summary>
internal static class Mandelbrot
{
    private const int Width = 1024;
    private const int Height = 768;
    private const float Span = 3.2f;

    internal static int Run(string[] files)
    {
        string path = files.LastOrDefault("mandelbrot.png");
        if (files.Length > 1 || path is "" or ['-', ..])
        {
            return Usage.Show($"cannot use {path}", "mandelbrot [FILE.png]");
        }
        using var gpu = DeviceContext.Open();
        // A PNG's rows each start with a zero.
        DeviceArray<byte> rows = gpu.Zeros<byte>(Height, Width + 1);
        DeviceArray<byte> picture = rows[.., 1..];
        Draw(gpu, picture.View());
        double inside = picture.Equal(0).Sum().Item();

        Png.Write(path, Width, Height, rows.ToArray());
        Console.WriteLine($"wrote {path}: {Width} x {Height}");
        Console.WriteLine($"area of the set: {inside * Math.Pow(Span / Width, 2):F1}");
        return 0;
    }

    internal static void Draw(DeviceContext gpu, DeviceView<byte> picture)
    {
        (int height, int width) = (picture.Extent(0), picture.Extent(1));
        float pixel = Span / width;
        gpu.For(height, width, (y, x) => picture[y, x] = Grey((x - 0.7f * width) * pixel, (y - 0.5f * height) * pixel));
    }

    internal static byte Grey(float cr, float ci)
    {
        float r = 0, i = 0;
        int steps = 0;
        for (; steps < 256 && r * r + i * i <= 4; steps++)
        {
            (r, i) = (r * r - i * i + cr, MathF.FusedMultiplyAdd(2 * r, i, ci));
        }
        return steps == 256 ? (byte)0 : (byte)(15.9f * MathF.Sqrt(steps));
    }
}
