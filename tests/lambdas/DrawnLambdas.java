import culvert.Device;
import culvert.DeviceContext;
import culvert.DoubleView;
import culvert.ElementType;
import culvert.FloatView;
import culvert.IntView;
import culvert.LongView;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs each drawn lambda on the devices that are named, beside its plain loop. */
public class DrawnLambdas {
    record Pair(int a, double b) {
        Pair plus(Pair other) {
            return new Pair(a + other.a, b - other.b);
        }

        double sum() {
            return a + b;
        }
    }

    static final class Data {
        static final int ITEMS = 64;
        static final double[] REALS = {0, -0.0, 0.5, 2.5, -1.5, 1e-310, 1e-42, 3e9, -1e19, 1e300, Double.NaN, Double.NEGATIVE_INFINITY};
        static final long[] WHOLES = {0, 1, -1, 32, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};

        final Random random;
        int intField;
        long longField;
        float floatField;
        double doubleField;

        Data(long seed) {
            random = new Random(seed);
            intField = (int) whole();
            longField = whole();
            floatField = (float) real();
            doubleField = real();
        }

        long whole() {
            return random.nextInt(4) == 0 ? WHOLES[random.nextInt(WHOLES.length)] : random.nextLong() >> random.nextInt(64);
        }

        double real() {
            return random.nextInt(4) == 0 ? REALS[random.nextInt(REALS.length)] : Math.scalb(random.nextGaussian(), random.nextInt(30) - 8);
        }
    }

    record Ints(int[] all) {
        int get(int i) {
            return all[i];
        }
    }

    record Longs(long[] all) {
        long get(int i) {
            return all[i];
        }

        void set(int i, long value) {
            all[i] = value;
        }
    }

    record Floats(float[] all) {
        float get(int i) {
            return all[i];
        }
    }

    record Doubles(double[] all) {
        double get(int i) {
            return all[i];
        }

        /** Of the transpose of the first 4 by 8. */
        double get(int row, int column) {
            return all[Objects.checkIndex(row, 8) + 8 * Objects.checkIndex(column, 4)];
        }
    }

    static final class Heap {
        final Ints ints;
        final Ints reversed;
        final Longs longs;
        final Floats floats = new Floats(new float[Data.ITEMS]);
        final Doubles doubles;
        final Doubles matrix;
        final Longs results = new Longs(new long[Data.ITEMS]);

        Heap(Data data) {
            ints = new Ints(IntStream.range(0, Data.ITEMS).map(i -> (int) data.whole()).toArray());
            reversed = new Ints(IntStream.range(0, Data.ITEMS).map(i -> ints.get(Data.ITEMS - 1 - i)).toArray());
            longs = new Longs(IntStream.range(0, Data.ITEMS).mapToLong(i -> data.whole()).toArray());
            IntStream.range(0, Data.ITEMS).forEach(i -> floats.all[i] = (float) data.real());
            doubles = matrix = new Doubles(IntStream.range(0, Data.ITEMS).mapToDouble(i -> data.real()).toArray());
        }
    }

    static final class Views {
        final IntView ints;
        final IntView reversed;
        final LongView longs;
        final FloatView floats;
        final DoubleView doubles;
        final DoubleView matrix;
        final LongView results;

        Views(DeviceContext gpu, Heap heap, int gap) {
            ints = gpu.upload(heap.ints.all).ints();
            reversed = ints.array().flip().ints();
            longs = gpu.upload(heap.longs.all).longs();
            floats = gpu.upload(heap.floats.all).floats();
            doubles = gpu.upload(heap.doubles.all).doubles();
            matrix = doubles.array().slice(0, 0, 32).reshape(4, 8).transpose().doubles();
            results = gpu.zeros(ElementType.INT64, Data.ITEMS, gap).index(1, 0).longs();
        }
    }

    static long bits(long value) {
        return value;
    }

    static long bits(double value) {
        return Double.doubleToLongBits(value);
    }

    public static void main(String[] devices) throws ReflectiveOperationException {
        int passed = 0;
        int failed = 0;
        int throwing = 0;
        for (int release = 17; release <= 25; release++) {
            Class<?> cases = Class.forName("Drawn" + release);
            for (Method launch : Stream.of(cases.getMethods()).filter(it -> it.getName().startsWith("launch")).toList()) {
                int number = Integer.parseInt(launch.getName().substring("launch".length()));
                // Results with gaps take the kernel that assumes nothing, which costs PoCL a second compile.
                for (int gap = 1; gap <= (number % 4 == 0 ? 2 : 1); gap++) {
                    Data data = new Data(2L * number + gap);
                    Heap heap = new Heap(data);
                    String expected = plainly(cases.getMethod("loop" + number, Data.class, Heap.class, int.class), data, heap);
                    throwing += expected.startsWith("[") ? 0 : 1;
                    for (String device : devices) {
                        String actual = launched(launch, device, data, heap, gap);
                        if (actual.equals(expected)) {
                            passed++;
                        } else {
                            failed++;
                            System.out.printf("FAILED %s.%s on %s:%n%s%nbut a plain loop gives%n%s%n", cases.getName(), launch.getName(), device, actual, expected);
                        }
                    }
                }
            }
        }
        System.out.printf("Java %d on %s: %d passed, %d failed; %d of the plain loops throw%n", Runtime.version().feature(), String.join(", ", devices), passed, failed, throwing);
        System.exit(failed == 0 && passed > 0 ? 0 : 1);
    }

    private static String plainly(Method loop, Data data, Heap heap) throws ReflectiveOperationException {
        for (int i = 0; i < Data.ITEMS; i++) {
            try {
                loop.invoke(null, data, heap, i);
            } catch (InvocationTargetException failure) {
                return kind(failure.getCause()) + " " + i;
            }
        }
        return Arrays.toString(heap.results.all);
    }

    private static String launched(Method launch, String device, Data data, Heap heap, int gap) throws IllegalAccessException {
        try (DeviceContext gpu = DeviceContext.open(Device.find(device))) {
            Views views = new Views(gpu, heap, gap);
            launch.invoke(null, gpu, data, views);
            return Arrays.toString(views.results.array().toLongArray());
        } catch (InvocationTargetException | RuntimeException failure) {
            Throwable thrown = failure instanceof InvocationTargetException ? failure.getCause() : failure;
            return kind(thrown) + " " + String.valueOf(thrown.getMessage()).replaceFirst("(?s).*\\(item (\\d+), at Drawn\\d+.java:\\d+\\)", "$1");
        }
    }

    private static String kind(Throwable thrown) {
        return thrown instanceof IndexOutOfBoundsException ? "index" : thrown.getClass().getName();
    }
}
