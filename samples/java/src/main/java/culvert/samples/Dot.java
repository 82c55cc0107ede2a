package culvert.samples;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.ElementType;
import java.util.Locale;

/** Times a dot product whose result comes to the host, and one whose result stays on the device. */
public final class Dot {
    private Dot() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            int runs = 100;
            DeviceArray x = gpu.ones(ElementType.FLOAT32, 1_000_000);
            DeviceArray onDevice = gpu.allocate(ElementType.FLOAT32);
            // The first call loads the library.
            double sum = gpu.blas().dot(x, x);

            long start = System.nanoTime();
            for (int i = 0; i < runs; i++) {
                sum = gpu.blas().dot(x, x);
            }
            System.out.printf(
                    Locale.ROOT, "to the host: %.0f in %.1f us%n", sum, (System.nanoTime() - start) / 1e3 / runs);

            start = System.nanoTime();
            for (int i = 0; i < runs; i++) {
                gpu.blas().dot(x, x, onDevice);
            }
            sum = onDevice.getDouble();
            System.out.printf(
                    Locale.ROOT,
                    "left on the device: %.0f in %.1f us%n",
                    sum,
                    (System.nanoTime() - start) / 1e3 / runs);
        }
    }
}
