package culvert.samples;

import culvert.ByteView;
import culvert.CulvertException;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import culvert.Slice;
import java.io.IOException;
import java.util.Locale;

/** Draws the Mandelbrot set with a lambda over a grid, and writes a PNG. */
public final class Mandelbrot {
    private static final int WIDTH = 1024;
    private static final int HEIGHT = 768;
    private static final float SPAN = 3.2f;

    private Mandelbrot() {}

    public static void main(String[] args) {
        String path = args.length > 0 ? args[args.length - 1] : "mandelbrot.png";
        if (args.length > 1 || path.startsWith("-")) {
            Usage.refuse(path, "mandelbrot [FILE.png]");
        }
        try (DeviceContext gpu = DeviceContext.open()) {
            // A PNG's rows each start with a zero.
            DeviceArray rows = gpu.zeros(ElementType.UINT8, HEIGHT, WIDTH + 1);
            DeviceArray picture = rows.get(Slice.all(), Slice.from(1));
            draw(gpu, picture.byteView());
            double inside = picture.equal(0).sum().item();

            Png.write(path, WIDTH, HEIGHT, rows.toByteArray());
            System.out.println("wrote " + path + ": " + WIDTH + " x " + HEIGHT);
            System.out.printf(Locale.ROOT, "area of the set: %.1f%n", inside * Math.pow(SPAN / WIDTH, 2));
        } catch (CulvertException | IOException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    public static void draw(DeviceContext gpu, ByteView picture) {
        int height = picture.extent(0);
        int width = picture.extent(1);
        float pixel = SPAN / width;
        gpu.forEach(
                height,
                width,
                (y, x) -> picture.set(y, x, grey((x - 0.7f * width) * pixel, (y - 0.5f * height) * pixel)));
    }

    public static byte grey(float cr, float ci) {
        float r = 0;
        float i = 0;
        int steps = 0;
        for (; steps < 256 && r * r + i * i <= 4; steps++) {
            float next = r * r - i * i + cr;
            i = Math.fma(2 * r, i, ci);
            r = next;
        }
        return steps == 256 ? 0 : (byte) (15.9f * (float) Math.sqrt((float) steps));
    }
}
