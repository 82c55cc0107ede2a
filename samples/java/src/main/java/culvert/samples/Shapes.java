package culvert.samples;

import static culvert.samples.Examples.AREA;
import static culvert.samples.Examples.SIDE;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.ElementType;

/** Draws circles, squares, triangles and crosses of any place, size and angle, on a noisy ground. */
final class Shapes {
    private Shapes() {}

    static Examples draw(DeviceContext gpu, DeviceRandom generator, int count) {
        byte[] pixels = new byte[count * AREA];
        byte[] labels = new byte[count];
        try (DeviceArray drawn = gpu.allocate(ElementType.FLOAT32, AREA + 4)) {
            for (int i = 0; i < count; i++) {
                gpu.random().uniform(generator, drawn);
                float[] chance = drawn.toFloatArray();
                double radius = 6 + 4.0 * chance[AREA];
                double cos = Math.cos(2 * Math.PI * chance[AREA + 1]);
                double sin = Math.sin(2 * Math.PI * chance[AREA + 1]);
                labels[i] = (byte) (i % 4);
                for (int at = 0; at < AREA; at++) {
                    int row = at / SIDE;
                    double x = at % SIDE - 10.5 - 6.0 * chance[AREA + 2];
                    double y = row - 10.5 - 6.0 * chance[AREA + 3];
                    double away = distance(labels[i], cos * x + sin * y, cos * y - sin * x, radius);
                    pixels[i * AREA + at] = (byte) (200 * Math.max(0, 1 - Math.abs(away) / 1.5) + 55.0 * chance[at]);
                }
            }
        }
        return new Examples(pixels, labels);
    }

    /** How far a point lies from the line of an upright shape about the origin. */
    private static double distance(int shape, double x, double y, double radius) {
        return switch (shape) {
            case 0 -> Math.sqrt(x * x + y * y) - radius;
            case 1 -> Math.max(Math.abs(x), Math.abs(y)) - 0.75 * radius;
            case 2 -> Math.max(0.866 * Math.abs(x) + 0.5 * y, -y) - 0.5 * radius;
            default -> Math.max(Math.min(Math.abs(x), Math.abs(y)), Math.sqrt(x * x + y * y) - radius);
        };
    }
}
