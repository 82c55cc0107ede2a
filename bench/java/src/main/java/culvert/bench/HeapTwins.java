package culvert.bench;

import culvert.HostData;
import culvert.samples.BlackScholes;
import culvert.samples.Histogram;
import culvert.samples.Mandelbrot;
import culvert.samples.Nbody.Vector;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The lambdas' work as a Java programmer writes it for the CPU. A grid has an item for each row. */
final class HeapTwins {
    private static final int TILE = 16;

    record Twin(Runnable work, HostData result) {}

    private HeapTwins() {}

    static Twin axpy(float a, float[] x) {
        float[] y = new float[x.length];
        return twin(x.length, i -> y[i] = a * x[i] + y[i], HostData.of(y));
    }

    static Twin stencil(float[] u, int rows, int columns) {
        float[] v = new float[u.length];
        IntConsumer row = y -> {
            for (int i = (y + 1) * columns + 1; i < (y + 2) * columns - 1; i++) {
                v[i] = 0.25f * (u[i - columns] + u[i + columns] + u[i - 1] + u[i + 1]);
            }
        };
        return twin(rows - 2, row, HostData.of(v));
    }

    static Twin mandelbrot(int height, int width) {
        byte[] picture = new byte[height * width];
        float pixel = 3.2f / width;
        IntConsumer row = y -> {
            for (int x = 0; x < width; x++) {
                picture[y * width + x] = Mandelbrot.grey((x - 0.7f * width) * pixel, (y - 0.5f * height) * pixel);
            }
        };
        return twin(height, row, HostData.of(picture));
    }

    static Twin nbody(float[] places) {
        float[] pulls = new float[places.length];
        IntConsumer star = i -> {
            Vector own = new Vector(places[3 * i], places[3 * i + 1], places[3 * i + 2]);
            Vector pull = new Vector(0, 0, 0);
            for (int j = 0; j < places.length; j += 3) {
                pull = pull.pulled(own, new Vector(places[j], places[j + 1], places[j + 2]));
            }
            pulls[3 * i] = pull.x();
            pulls[3 * i + 1] = pull.y();
            pulls[3 * i + 2] = pull.z();
        };
        return twin(places.length / 3, star, HostData.of(pulls));
    }

    static Twin blackScholes(float[] spots, float[] strikes, float[] years) {
        float[] prices = new float[spots.length];
        return twin(
                spots.length, i -> prices[i] = BlackScholes.call(spots[i], strikes[i], years[i]), HostData.of(prices));
    }

    static Twin tiledProduct(float[] a, float[] b, int rows, int columns, int inner) {
        float[] c = new float[rows * columns];
        int across = (columns + TILE - 1) / TILE;
        IntConsumer tile = number -> {
            int top = number / across * TILE;
            int left = number % across * TILE;
            for (int first = 0; first < inner; first += TILE) {
                for (int y = top; y < Math.min(top + TILE, rows); y++) {
                    for (int x = left; x < Math.min(left + TILE, columns); x++) {
                        float sum = first == 0 ? 0 : c[y * columns + x];
                        for (int k = first; k < Math.min(first + TILE, inner); k++) {
                            sum = Math.fma(a[y * inner + k], b[k * columns + x], sum);
                        }
                        c[y * columns + x] = sum;
                    }
                }
            }
        };
        return twin((rows + TILE - 1) / TILE * across, tile, HostData.of(c));
    }

    static Twin histogram(float[] values) {
        int[] counts = new int[Histogram.BINS];
        IntConsumer stretch = number -> {
            int[] own = new int[Histogram.BINS];
            for (int i = number * Histogram.STRETCH;
                    i < Math.min((number + 1) * Histogram.STRETCH, values.length);
                    i++) {
                own[Histogram.bin(values[i])]++;
            }
            synchronized (counts) {
                for (int bin = 0; bin < own.length; bin++) {
                    counts[bin] += own[bin];
                }
            }
        };
        return twin((values.length - 1) / Histogram.STRETCH + 1, stretch, HostData.of(counts));
    }

    private static Twin twin(int items, IntConsumer item, HostData result) {
        return new Twin(() -> IntStream.range(0, items).parallel().forEach(item), result);
    }
}
