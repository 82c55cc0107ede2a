package culvert;

import static culvert.ElementType.FLOAT32;
import static culvert.ElementType.FLOAT64;
import static culvert.ElementType.INT32;
import static culvert.ElementType.INT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What tests/lambdas does not draw: the ways of launching, of capturing and of viewing. */
class LambdaTest extends WithLambdas {
    private static int shift;

    private final Random random = new Random(Long.parseLong(System.getenv().getOrDefault("CULVERT_SEED", "1")));

    private enum Mode {
        ADD,
        SCALE,
        KEEP
    }

    private record Best(double value, int index, boolean isOdd) {}

    /** Maps x to a * x + b, and does not commute. */
    private record Line(long a, long b) {
        Line then(Line next) {
            return new Line(a * next.a, b * next.a + next.b);
        }
    }

    private static final class Model {
        private final Line line = new Line(3, 4);
        private LongView target;
        private Mode mode = Mode.ADD;
        private byte small = -3;

        void step(int i) {
            target.set(
                    i,
                    shift
                            + switch (mode) {
                                case ADD -> i + line.b();
                                case SCALE -> i * line.a();
                                default -> small;
                            });
        }
    }

    private static final int FUNCTIONS = 24;

    private static double function(int which, double x) {
        return switch (which) {
            case 0 -> Math.sin(x);
            case 1 -> Math.cos(x);
            case 2 -> Math.tan(x);
            case 3 -> Math.asin(x);
            case 4 -> Math.acos(x);
            case 5 -> Math.atan(x);
            case 6 -> Math.sinh(x);
            case 7 -> Math.cosh(x);
            case 8 -> Math.tanh(x);
            case 9 -> Math.exp(x);
            case 10 -> Math.expm1(x);
            case 11 -> Math.log(x);
            case 12 -> Math.log10(x);
            case 13 -> Math.log1p(x);
            case 14 -> Math.cbrt(x);
            case 15 -> Math.rint(x);
            case 16 -> Math.floor(x);
            case 17 -> Math.ceil(x);
            case 18 -> Math.pow(x, 3.5);
            case 19 -> Math.atan2(x, 2);
            case 20 -> Math.hypot(x, 2);
            case 21 -> x % 3;
            case 22 -> 3 % x;
            default -> (float) x % 3f;
        };
    }

    @Test
    void mathIsRightForSpecialValuesThatTheCompilerKnows() {
        onEachKernelDevice(on -> {
            DoubleView y = on.zeros(ElementType.FLOAT64, 4 * FUNCTIONS).doubles();
            on.forEach(FUNCTIONS, i -> {
                y.set(4 * i, function(i, Double.NaN));
                y.set(4 * i + 1, function(i, Double.NEGATIVE_INFINITY));
                y.set(4 * i + 2, function(i, 1e300));
                y.set(4 * i + 3, function(i, 0));
            });
            double[] arguments = {Double.NaN, Double.NEGATIVE_INFINITY, 1e300, 0};
            double[] actual = y.array().toDoubleArray();
            for (int k = 0; k < actual.length; k++) {
                double expected = function(k / 4, arguments[k % 4]);
                double slack = Double.isFinite(expected) ? 16 * Math.ulp(expected) : 0;
                assertEquals(expected, actual[k], slack, "function " + k / 4 + " of " + arguments[k % 4]);
            }
        });
    }

    @Test
    void aConversionSaturatesEvenWhereTheCompilerKnowsTheValue() {
        onEachKernelDevice(on -> {
            LongView y = on.zeros(ElementType.INT64, 4).longs();
            on.forEach(1, i -> {
                double huge = Math.abs(-1e300);
                y.set(0, (int) huge);
                y.set(1, (long) -huge);
                y.set(2, (int) (float) -huge);
                y.set(3, (long) (float) huge);
            });
            assertArrayEquals(
                    new long[] {Integer.MAX_VALUE, Long.MIN_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE},
                    y.array().toLongArray());
        });
    }

    @Test
    @SuppressWarnings("EnumOrdinal")
    void aLambdaSeesTheValuesThatItsFieldsHaveAtEachLaunch() {
        onEachKernelDevice(on -> {
            Model model = new Model();
            String source = null;
            long[][] expected = {{4, 5, 6}, {10, 13, 16}, {17, 17, 17}};
            for (Mode mode : Mode.values()) {
                DeviceLambda.Item step = model::step;
                model.mode = mode;
                model.target =
                        on.zeros(INT64, 3, 1 + mode.ordinal()).index(1, 0).longs();
                shift = 10 * mode.ordinal();
                on.forEach(3, step);
                assertArrayEquals(expected[mode.ordinal()], model.target.array().toLongArray());
                source = source == null ? on.source(step) : source;
                assertEquals(source, on.source(step));
            }
            assertTrue(source.contains("// LambdaTest.java:"), source);
        });
    }

    @Test
    void everyPrimitiveTypeHasAView() {
        onEachKernelDevice(on -> {
            ByteView bytes = on.upload(new byte[] {-128, 5}).byteView();
            ShortView shorts = on.upload(new short[] {-2, 300}).shorts();
            CharView chars = on.full(ElementType.UINT16, new long[] {2}, 65535).chars();
            BooleanView flags = on.upload(new boolean[] {true, false}).booleans();
            IntView sums = on.zeros(INT32, 2).ints();
            char letter = '\uff00';
            on.forEach(2, i -> {
                sums.set(i, bytes.get(i) + shorts.get(i) + chars.get(i) + (flags.get(i) ? letter : 0));
                bytes.set(i, (byte) (bytes.get(i) - 1));
                flags.set(i, !flags.get(i));
            });
            assertArrayEquals(
                    new int[] {-130 + 65535 + 0xff00, 305 + 65535}, sums.array().toIntArray());
            assertArrayEquals(new byte[] {127, 4}, bytes.array().toByteArray());
            assertArrayEquals(new boolean[] {false, true}, flags.array().toBooleanArray());
            assertThrows(IllegalArgumentException.class, () -> sums.array().floats());
        });
    }

    @Test
    void eachOfMillionsOfItemsThatLoopRunsOnce() {
        onEachKernelDevice(on -> {
            int planes = 2 + random.nextInt(9);
            int rows = 300 + random.nextInt(300);
            int columns = 3_000_000 / (planes * rows);
            DeviceArray array = on.zeros(INT32, planes, rows, columns);
            IntView cube = array.ints();
            IntView line = array.reshape(array.size()).ints();
            on.forEach(line.length(), i -> line.set(i, line.get(i) + digits(i)));
            on.forEach(
                    planes,
                    rows,
                    columns,
                    (z, y, x) -> cube.set(z, y, x, cube.get(z, y, x) + digits((z * rows + y) * columns + x)));
            assertArrayEquals(
                    IntStream.range(0, line.length()).map(i -> 2 * digits(i)).toArray(), array.toIntArray());
        });
    }

    @Test
    void aReductionTakesEachOfMillionsOfItemsThatLoopOnceAndInOrder() {
        onEachKernelDevice(on -> {
            for (int n : new int[] {1 + random.nextInt(5000), 3_000_000 + random.nextInt(3_000_000)}) {
                assertEquals(IntStream.range(0, n).mapToLong(i -> digits(i)).sum(), on.sumLong(n, i -> digits(i)));
                assertEquals(
                        IntStream.range(0, n)
                                .mapToObj(i -> new Line(2L * digits(i) + 1, i))
                                .reduce(new Line(3, 1), Line::then),
                        on.reduceRecord(n, new Line(3, 1), i -> new Line(2L * digits(i) + 1, i), Line::then));
            }
        });
    }

    private static int digits(int number) {
        int sum = 1;
        for (int rest = number; rest > 0; rest /= 10) {
            sum += rest % 10;
        }
        return sum;
    }

    @Test
    void gridsAndViewsHaveAnyShapeAndLayout() {
        onEachKernelDevice(on -> {
            for (int round = 0; round < 4; round++) {
                int planes = 1 + random.nextInt(5);
                int rows = 1 + random.nextInt(70);
                int columns = 1 + random.nextInt(70);
                DeviceArray array = round % 2 == 0
                        ? on.zeros(INT32, planes, rows, columns)
                        : on.zeros(INT32, 2L * columns, planes, rows + 1)
                                .slice(0, 0, 2L * columns, 2)
                                .slice(2, 1, rows + 1)
                                .transpose(1, 2, 0)
                                .flip(1);
                IntView cube = array.ints();
                IntView matrix = array.index(0, 0).ints();
                IntView padded = array.expandDims(0).expandDims(2).ints();
                on.forEach(
                        planes, rows, columns, (z, y, x) -> cube.set(z, y, x, (z * cube.extent(1) + y) * columns + x));
                on.forEach(rows, columns, (y, x) -> matrix.set(y, x, padded.get(0, 0, 0, y, x) * 2 - matrix.get(y, x)));
                assertArrayEquals(IntStream.range(0, planes * rows * columns).toArray(), array.toIntArray());
            }
        });
    }

    @Test
    void aGridMayHaveMoreRowsThanADeviceLaunchesAtOnce() {
        onEachKernelDevice(on -> {
            int rows = 70_000;
            IntView x = on.zeros(INT32, rows, 1).ints();
            on.forEachGroup(rows, 1, 1, group -> x.set(group.index(0), group.index(1), group.index(0)));
            assertArrayEquals(IntStream.range(0, rows).toArray(), x.array().toIntArray());
        });
    }

    @Test
    void countsMayPass32Bits() {
        long count = (1L << 31) + 5;
        LongView last = gpu.zeros(INT64, 1).longs();
        gpu.forEach64(count, i -> {
            if (i == count - 1) {
                last.set(0, i);
            }
        });
        assertEquals(count - 1, last.array().itemLong());
    }

    @Test
    void viewsOfOneArraySeeEachOther() {
        onEachKernelDevice(on -> {
            DeviceArray first = on.upload(new int[] {1, 2});
            for (DeviceArray second : new DeviceArray[] {on.upload(new int[] {5, 6}), first}) {
                IntView x = first.ints();
                IntView y = second.ints();
                on.forEach(2, i -> {
                    int before = y.get(i);
                    x.set(i, 7);
                    x.set(i, before + y.get(i));
                });
            }
            assertArrayEquals(new int[] {17, 19}, first.toIntArray());
        });
    }

    private static double function(int which, double x, double y) {
        return switch (which) {
            case 0 -> Math.sin(x) + Math.cos(y) * 4 + Math.tan(x) * 16;
            case 1 -> Math.asin(x) + Math.acos(y) * 4 + Math.atan(x) * 16 + Math.atan2(x, y);
            case 2 -> Math.sinh(x) + Math.cosh(y) * 4 + Math.tanh(x) * 16;
            case 3 -> Math.exp(x) + Math.expm1(y) * 4 + Math.cbrt(x) * 16 + Math.hypot(x, y);
            case 4 -> Math.log(x) + Math.log10(y) * 4 + Math.log1p(x) * 16;
            case 5 -> Math.pow(x, y) + StrictMath.pow(y, 2) + Math.toDegrees(x) + Math.copySign(x, -y);
            case 6 -> Math.pow(1, x / 0);
            default -> (float) Math.exp((float) x) * (float) Math.pow((float) y, 1.5);
        };
    }

    @Test
    void mathDiffersOnlyInItsLastBits() {
        onEachKernelDevice(on -> {
            double[] values = random.doubles(64).toArray();
            DoubleView x = on.upload(values).doubles();
            DoubleView y = on.zeros(FLOAT64, 63).doubles();
            on.forEach(63, i -> y.set(i, function(i % 8, x.get(i), x.get(i + 1))));
            double[] found = y.array().toDoubleArray();
            for (int i = 0; i < found.length; i++) {
                assertEquals(function(i % 8, values[i], values[i + 1]), found[i], i % 8 == 7 ? 2e-6 : 1e-13);
            }
        });
    }

    @Test
    void atomicsLoseNothing() {
        onEachKernelDevice(on -> {
            int n = 50_000;
            IntView ints = on.upload(new int[] {0, 9, -9, -1, 0, 0, 0}).ints();
            LongView longs = on.zeros(INT64, 1, 2).longs();
            FloatView floats = on.upload(new float[] {0, 0, 0, 0}).floats();
            DoubleView doubles = on.zeros(FLOAT64, 2).doubles();
            IntView tickets = on.zeros(INT32, n).ints();
            on.forEach(n, i -> {
                tickets.set(ints.atomicAdd(0, 1), 1);
                ints.atomicMin(1, -i);
                ints.atomicMax(2, i);
                ints.atomicAnd(3, ~(1 << i % 8));
                ints.atomicOr(4, 1 << i % 8);
                ints.atomicXor(5, i == 3 ? 6 : 0);
                if (ints.compareAndExchange(6, 0, 1) == 0) {
                    longs.atomicAdd(0, 0, 1L << 40);
                }
                longs.atomicMin(0, 1, -i * (1L << 32));
                floats.atomicAdd(0, 1);
                floats.atomicAdd(1, Float.MIN_VALUE);
                floats.atomicMin(2, i == 7 ? Float.NaN : -i);
                floats.atomicExchange(3, 2.5f);
                doubles.atomicAdd(0, i);
                doubles.atomicMax(1, i);
            });
            assertArrayEquals(
                    new int[] {n, 1 - n, n - 1, -256, 255, 6, 1}, ints.array().toIntArray());
            assertArrayEquals(
                    new long[] {1L << 40, (1L - n) << 32}, longs.array().toLongArray());
            assertArrayEquals(
                    new float[] {n, n * Float.MIN_VALUE, Float.NaN, 2.5f},
                    floats.array().toFloatArray());
            assertArrayEquals(
                    new double[] {n * (n - 1.0) / 2, n - 1}, doubles.array().toDoubleArray());
            assertEquals(n, tickets.array().sum().itemLong());
        });
    }

    @Test
    void itemsMayAddToOneElementAsAPlainLoopDoes() {
        onEachKernelDevice(on -> {
            int[] values = random.ints(400_000, 0, 3).toArray();
            IntView keys = on.upload(values).ints();
            IntView counts = on.zeros(INT32, 3).ints();
            DoubleView rows = on.zeros(FLOAT64, 4).doubles();
            on.forEach(values.length, i -> counts.set(keys.get(i) & 3, counts.get(keys.get(i) & 3) + 1));
            on.forEach(4, 100_000, (y, x) -> rows.set(y, rows.get(y) - 1));
            assertArrayEquals(
                    IntStream.range(0, 3)
                            .map(key -> (int) Arrays.stream(values)
                                    .filter(it -> it == key)
                                    .count())
                            .toArray(),
                    counts.array().toIntArray());
            assertHolds(rows.array(), -1e5, -1e5, -1e5, -1e5);
        });
    }

    @Test
    void reductionsTakeTheirTermsInOrderAndTheInitialValueOnce() {
        onEachKernelDevice(on -> {
            for (int n : new int[] {0, 1, 33, 257, 1 + random.nextInt(5000), 700_000 + random.nextInt(1000)}) {
                double[] values = random.ints(n, -1000, 1000).asDoubleStream().toArray();
                DoubleView x = on.upload(values).doubles();
                assertEquals(Arrays.stream(values).sum(), on.sum(n, x::get));
                assertEquals(n * (n - 1L) / 2, on.sumLong64(n, i -> i));
                assertEquals(Arrays.stream(values).reduce(7, Math::max), on.reduce(n, 7, i -> x.get(i), Math::max));
                assertEquals(5L + n, on.reduceLong(n, 5, i -> 1, Long::sum));
                assertEquals(
                        IntStream.range(0, n)
                                .mapToObj(i -> new Line(2L * i + 1, i))
                                .reduce(new Line(3, 1), Line::then),
                        on.reduceRecord(n, new Line(3, 1), i -> new Line(2L * i + 1, i), Line::then));
                Best none = new Best(1e9, -1, false);
                assertEquals(
                        IntStream.range(0, n)
                                .mapToObj(i -> new Best(values[i], i, i % 2 == 1))
                                .reduce(none, (a, b) -> b.value < a.value ? b : a),
                        on.reduceRecord(
                                n, none, i -> new Best(x.get(i), i, i % 2 == 1), (a, b) -> b.value < a.value ? b : a));
            }
        });
    }

    @Test
    void aMapIsPartOfAnExpression() {
        onEachKernelDevice(on -> {
            DeviceArray x = on.upload(new float[] {1, 2, 3, 4, 5, 6}, 2, 3);
            for (float by : new float[] {2, 3}) {
                ArrayExpression mapped =
                        x.transpose().add(1).mapFloat(v -> v > 4 ? v * by : -v).add(0.5);
                assertHolds(mapped.eval(), -1.5, 5 * by + 0.5, -2.5, 6 * by + 0.5, -3.5, 7 * by + 0.5);
            }
            assertEquals(FLOAT32, x.map(Math::sqrt).type());
            assertEquals(FLOAT64, x.cast(INT32).map(Math::sqrt).type());
            assertHolds(x.mapInt(x.index(0, 1), (a, b) -> a << b).sum(1), 16 + 64 + 192, 64 + 160 + 384);
            LongView table = on.upload(new long[] {0, 10, 20, 30, 40, 50, 60}).longs();
            assertHolds(x.mapLong(table::get).eval(), 10, 20, 30, 40, 50, 60);
            assertEquals(0, x.slice(0, 0, 0).mapLong(table::get).eval().size());
            assertThrows(
                    ArithmeticException.class,
                    () -> x.mapInt(v -> 1 / (v - 2)).eval().toIntArray());
            // A product and a sum that were rounded once would give the product's error.
            assertHolds(
                    on.upload(new float[] {1 + 0x1p-12f})
                            .mapFloat(v -> v * v - (1 + 0x1p-11f))
                            .multiply(1e9)
                            .eval(),
                    0);
        });
    }

    @Test
    void anItemsRandomNumbersAreThoseOfAFill() {
        int items = 37;
        int draws = 1 + random.nextInt(9);
        for (int kind = 0; kind < 7; kind++) {
            int which = kind;
            long seed = random.nextLong();
            DeviceRandom own = gpu.random().create(seed);
            DeviceRandom twin = gpu.random().create(seed);
            gpu.random().seek(kind, own);
            gpu.random().seek(kind, twin);
            DeviceArray expected = gpu.allocate(
                    new ElementType[] {FLOAT32, FLOAT64, INT32, INT64, INT32, FLOAT64, FLOAT32}[kind], items, draws);
            switch (kind) {
                case 0, 1 -> gpu.random().uniform(twin, expected);
                case 2, 3 -> gpu.random().bits(twin, expected);
                case 4 -> gpu.random().integers(twin, 0, 999_999_999, expected);
                default -> gpu.random().normal(twin, 0, 1, expected);
            }
            RandomStreams streams = gpu.random().streams(own, items, draws);
            DoubleView drawn = gpu.zeros(FLOAT64, items, draws).doubles();
            gpu.forEach(items, i -> {
                ItemRandom numbers = streams.of(i);
                for (int k = 0; k < draws; k++) {
                    drawn.set(
                            i,
                            k,
                            switch (which) {
                                case 0 -> numbers.nextFloat();
                                case 1 -> numbers.nextDouble();
                                case 2 -> numbers.nextInt();
                                case 3 -> (double) numbers.nextLong();
                                case 4 -> numbers.nextInt(1_000_000_000);
                                case 5 -> numbers.nextGaussian();
                                default -> numbers.nextGaussianFloat();
                            });
                }
            });
            assertArrayEquals(
                    expected.cast(FLOAT64).eval().toDoubleArray(),
                    drawn.array().toDoubleArray(),
                    kind == 6 ? 1e-5 : kind == 5 ? 1e-13 : 0);
            assertEquals(gpu.random().offset(twin), gpu.random().offset(own));
        }
    }

    @Test
    void aGraphReplaysALambdaAndOtherStreamsWaitForIt() {
        onEachKernelDevice(on -> {
            IntView x = on.ones(INT32, 100_000).ints();
            IntView y = on.zeros(INT32, 100_000).ints();
            DeviceGraph graph = on.record(() -> {
                for (int times : new int[] {2, 3}) {
                    on.forEach(x.length(), i -> x.set(i, x.get(i) * times));
                }
            });
            on.replay(graph);
            on.replay(graph);
            on.createStream().forEach(x.length(), i -> y.set(i, x.get(i)));
            assertEquals(3_600_000, y.array().sum().itemLong());
            x.array().close();
            on.replay(graph);
            on.synchronize();
            assertFails(CulvertException.class, "closed", () -> on.forEach(1, i -> x.set(i, 0)));
        });
    }

    @Test
    void aClassMayStandForALambda() {
        onEachKernelDevice(on -> {
            IntView x = on.zeros(INT32, 3).ints();
            DeviceLambda.Item body = new DeviceLambda.Item() {
                private static final long serialVersionUID = 1;

                @Override
                public void accept(int i) {
                    x.set(i, twice(i));
                }

                int twice(int i) {
                    return 2 * i;
                }
            };
            on.forEach(3, body);
            assertHolds(x.array(), 0, 2, 4);
            assertFalse(on.source(body).contains("twice"));
        });
    }
}
