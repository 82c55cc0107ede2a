package culvert.docs;

import culvert.Device;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceType;
import culvert.ElementType;
import culvert.OpenclPlatform;
import culvert.SparseMatrix;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Runs the manual's Java examples, which extract.py writes as a subclass. */
public abstract class Runner {
    /** Each example gets a new context on the default device. */
    protected static DeviceContext gpu;

    private static int passed;
    private static int skipped;
    private static int failed;

    /** An example's statements. */
    protected interface Example {
        void run() throws Exception;
    }

    protected static void run(String name, String needs, Example example) {
        List<String> required = List.of(System.getenv().getOrDefault("CULVERT_REQUIRE", "").split(","));
        try (DeviceContext context = DeviceContext.open()) {
            gpu = context;
            if (!has(needs)) {
                if (required.contains(needs)) {
                    throw new AssertionError("it needs " + needs + ", which CULVERT_REQUIRE names");
                }
                System.out.println("skipped: " + name + " needs " + needs);
                skipped++;
                return;
            }
            example.run();
            context.synchronize();
            System.out.println("passed: " + name);
            passed++;
        } catch (Exception | AssertionError failure) {
            System.out.println("FAILED: " + name + ": " + failure);
            failed++;
        }
    }

    protected static void claim(String where, double[] claimed, Object[] values) {
        double[] actual = numbers(values).toArray();
        if (actual.length != claimed.length
                || !IntStream.range(0, actual.length)
                        .allMatch(i -> Math.abs(actual[i] - claimed[i]) <= 1e-6 * (1 + Math.abs(claimed[i])))) {
            throw new AssertionError(
                    where + " claims " + Arrays.toString(claimed) + ", not " + Arrays.toString(actual));
        }
    }

    protected static void finish() {
        System.out.println(passed + " passed, " + skipped + " skipped, " + failed + " failed");
        System.exit(failed > 0 || passed == 0 ? 1 : 0);
    }

    /** A float64 vector. */
    protected static DeviceArray vector(double... values) {
        return gpu.upload(values);
    }

    /** The 3×3 matrix with 2 on its diagonal and -1 beside it. */
    protected static SparseMatrix poisson() {
        return gpu.readSparse(Path.of("poisson.mtx"));
    }

    private static boolean has(String needs) {
        return switch (needs) {
            case "", "spark" -> true;
            case "cuda" -> gpu.device().backend().equals("cuda");
            case "opencl" -> !OpenclPlatform.all().isEmpty();
            case "cpu-driver" ->
                OpenclPlatform.all().stream()
                        .flatMap(platform -> platform.devices().stream())
                        .map(Device::type)
                        .anyMatch(DeviceType.CPU::equals);
            default -> throw new IllegalArgumentException("no example can need '" + needs + "'");
        };
    }

    private static DoubleStream numbers(Object value) {
        if (value instanceof Number number) {
            return DoubleStream.of(number.doubleValue());
        }
        if (value instanceof Boolean holds) {
            return DoubleStream.of(holds ? 1 : 0);
        }
        if (value instanceof DeviceArray array) {
            return DoubleStream.of(gpu.convert(array, ElementType.FLOAT64).toDoubleArray());
        }
        return IntStream.range(0, Array.getLength(value))
                .mapToObj(i -> Array.get(value, i))
                .flatMapToDouble(Runner::numbers);
    }
}
