namespace Culvert.Samples;

/// <summary>Draws the Mandelbrot set with a kernel in two dimensions, and writes a PNG.</summary>
internal static class Mandelbrot
{
    private const string Source = """
        __kernel void draw(__global uchar* rows, int width, int height, float pixel) {
            int x = get_global_id(0), y = get_global_id(1), steps = 0;
            if (x >= width || y >= height) return;
            float cr = (x - 0.7f * width) * pixel, ci = (y - 0.5f * height) * pixel, r = 0, i = 0;
            for (; steps < 256 && r * r + i * i <= 4; steps++) {
                float next = r * r - i * i + cr;
                i = 2 * r * i + ci;
                r = next;
            }
            rows[y * (width + 1) + 1 + x] = steps == 256 ? 0 : (uchar)(15.9f * sqrt((float)steps));
        }
        """;

    private const int Width = 1024;
    private const int Height = 768;
    private const double Pixel = 3.2 / Width;

    internal static int Run(string[] files)
    {
        string path = files.LastOrDefault("mandelbrot.png");
        if (files.Length > 1 || path is "" or ['-', ..])
        {
            return Usage.Show($"cannot use {path}", "mandelbrot [FILE.png]");
        }
        using var gpu = DeviceContext.Open();
        DeviceKernel draw = gpu.Build(KernelSource.Opencl(Source)).Kernel("draw");
        // A PNG's rows each start with a zero.
        DeviceArray<byte> rows = gpu.Zeros<byte>(Height, Width + 1);
        gpu.Launch(draw.Over((Width, Height)), [rows, Width, Height, Pixel]);
        double inside = rows.Equal(0).Sum().Item() - Height;

        Png.Write(path, Width, Height, rows.ToArray());
        Console.WriteLine($"wrote {path}: {Width} x {Height}");
        Console.WriteLine($"area of the set: {inside * Pixel * Pixel:F1}");
        return 0;
    }
}
