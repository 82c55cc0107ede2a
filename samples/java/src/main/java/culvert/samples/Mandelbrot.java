package culvert.samples;

import culvert.CulvertException;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceKernel;
import culvert.ElementType;
import culvert.KernelSource;
import culvert.LaunchExtents;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;

/** Draws the Mandelbrot set with a kernel in two dimensions, and writes a PNG. */
public final class Mandelbrot {
    private static final String SOURCE = """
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
    private static final int WIDTH = 1024;
    private static final int HEIGHT = 768;
    private static final double PIXEL = 3.2 / WIDTH;

    private Mandelbrot() {}

    public static void main(String[] args) {
        String path = args.length > 0 ? args[args.length - 1] : "mandelbrot.png";
        if (args.length > 1 || path.startsWith("-")) {
            Usage.refuse(path, "mandelbrot [FILE.png]");
        }
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceKernel draw = gpu.build(KernelSource.opencl(SOURCE)).kernel("draw");
            // A PNG's rows each start with a zero.
            DeviceArray rows = gpu.zeros(ElementType.UINT8, HEIGHT, WIDTH + 1);
            gpu.launch(draw.over(new LaunchExtents(WIDTH, HEIGHT)), rows, WIDTH, HEIGHT, PIXEL);
            double inside = gpu.math().sum("grey == 0", Map.of("grey", rows)) - HEIGHT;

            Png.write(path, WIDTH, HEIGHT, rows.toByteArray());
            System.out.println("wrote " + path + ": " + WIDTH + " x " + HEIGHT);
            System.out.printf(Locale.ROOT, "area of the set: %.1f%n", inside * PIXEL * PIXEL);
        } catch (CulvertException | IOException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }
}
