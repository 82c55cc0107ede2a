package culvert.samples;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceRandom;
import culvert.ElementType;
import culvert.FloatView;

/** Moves a cloud of stars under their own gravity, with a lambda that computes in records. */
public final class Nbody {
    private static final int STARS = 4096;
    private static final float STEP = 0.01f;

    /** Three numbers that a GPU keeps in registers. */
    public record Vector(float x, float y, float z) {
        static Vector of(FloatView rows, int row) {
            return new Vector(rows.get(row, 0), rows.get(row, 1), rows.get(row, 2));
        }

        public Vector plus(float times, Vector other) {
            return new Vector(Math.fma(times, other.x, x), Math.fma(times, other.y, y), Math.fma(times, other.z, z));
        }

        /** Adds the pull of a unit mass at one place on another, softened so that close stars stay slow. */
        public Vector pulled(Vector from, Vector to) {
            Vector way = new Vector(to.x - from.x, to.y - from.y, to.z - from.z);
            float square = Math.fma(way.x, way.x, Math.fma(way.y, way.y, Math.fma(way.z, way.z, 0.01f)));
            return plus(1 / (square * (float) Math.sqrt(square)), way);
        }
    }

    private Nbody() {}

    public static void main(String[] args) {
        try (DeviceContext gpu = DeviceContext.open()) {
            DeviceRandom seed = gpu.random().create(1234);
            DeviceArray start = gpu.random().normal(seed, 0, 1, ElementType.FLOAT32, STARS, 3);
            Timing.report(gpu, "mean speed", () -> {
                DeviceArray places = start.eval();
                DeviceArray speeds = start.zerosLike();
                DeviceArray pulls = start.emptyLike();
                for (int step = 0; step < 4; step++) {
                    attract(gpu, places.floats(), pulls.floats());
                    speeds.assign(speeds.add(pulls.multiply(STEP / STARS)));
                    places.assign(places.add(speeds.multiply(STEP)));
                }
                return speeds.square().sum(1).sqrt().mean().item();
            });
        }
    }

    public static void attract(DeviceContext gpu, FloatView places, FloatView pulls) {
        int stars = places.extent(0);
        gpu.forEach(stars, i -> {
            Vector own = Vector.of(places, i);
            Vector pull = new Vector(0, 0, 0);
            for (int j = 0; j < stars; j++) {
                pull = pull.pulled(own, Vector.of(places, j));
            }
            pulls.set(i, 0, pull.x);
            pulls.set(i, 1, pull.y);
            pulls.set(i, 2, pull.z);
        });
    }
}
