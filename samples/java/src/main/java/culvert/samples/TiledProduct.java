package culvert.samples;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.ElementType;
import culvert.FloatView;

/** Multiplies matrices with groups that share tiles, and compares the product with the library's. */
public final class TiledProduct {
    private static final int TILE = 16;

    private TiledProduct() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceRandom seed = gpu.random().create(1234);
            DeviceArray a = gpu.random().uniform(seed, ElementType.FLOAT32, 300, 200);
            DeviceArray b = gpu.random().uniform(seed, ElementType.FLOAT32, 200, 250);
            DeviceArray c = gpu.allocate(ElementType.FLOAT32, 300, 250);
            Timing.report(gpu, "largest difference", () -> {
                multiply(gpu, a.floats(), b.floats(), c.floats());
                return c.subtract(a.matmul(b)).abs().max().item();
            });
        }
    }

    public static void multiply(DeviceContext gpu, FloatView a, FloatView b, FloatView c) {
        int rows = c.extent(0);
        int columns = c.extent(1);
        int inner = a.extent(1);
        gpu.forEachGroup((rows + TILE - 1) / TILE, (columns + TILE - 1) / TILE, TILE * TILE, group -> {
            int top = group.index(0) * TILE;
            int left = group.index(1) * TILE;
            float[][] ofA = new float[TILE][TILE];
            float[][] ofB = new float[TILE][TILE];
            float[][] sums = new float[TILE][TILE];
            for (int next = 0; next < inner; next += TILE) {
                int first = next;
                group.forEach(TILE, TILE, (y, x) -> {
                    ofA[y][x] = top + y < rows && first + x < inner ? a.get(top + y, first + x) : 0;
                    ofB[y][x] = first + y < inner && left + x < columns ? b.get(first + y, left + x) : 0;
                });
                group.forEach(TILE, TILE, (y, x) -> {
                    float sum = sums[y][x];
                    for (int k = 0; k < TILE; k++) {
                        sum = Math.fma(ofA[y][k], ofB[k][x], sum);
                    }
                    sums[y][x] = sum;
                });
            }
            group.forEach(TILE, TILE, (y, x) -> {
                if (top + y < rows && left + x < columns) {
                    c.set(top + y, left + x, sums[y][x]);
                }
            });
        });
    }
}
