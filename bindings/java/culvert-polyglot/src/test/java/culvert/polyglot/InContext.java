package culvert.polyglot;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import culvert.Device;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Value;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.function.Executable;

/** A polyglot context with all access. Where CULVERT_REQUIRE names cuda, having no GPU is a failure. */
abstract class InContext {
    /** OpenCL C, which runs on every device. */
    static final String INCREMENT = """
            kernel void inc(global int* values, int n) {
                size_t i = get_global_id(0);
                if (i < n) values[i] += 1;
            }""";

    final Device device = Device.current();
    final boolean onCuda = device.backend().equals("cuda");
    final Context context = builder().allowAllAccess(true).build();

    InContext() {
        assertTrue(
                onCuda || !System.getenv().getOrDefault("CULVERT_REQUIRE", "").startsWith("cuda"),
                Device.currentReason());
    }

    static Context.Builder builder() {
        return Context.newBuilder().option("engine.WarnInterpreterOnly", "false");
    }

    /** The call must raise an exception of the guest's, and no internal error. */
    static PolyglotException assertRaises(String words, Executable call) {
        PolyglotException failure = assertThrows(PolyglotException.class, call);
        assertFalse(failure.isInternalError() || failure.isHostException(), failure.toString());
        assertTrue(failure.getMessage().contains(words), failure.getMessage());
        return failure;
    }

    /** The elements of an array of any rank, in row-major order. */
    static double[] elements(Value array) {
        return LongStream.range(0, array.getArraySize())
                .mapToObj(array::getArrayElement)
                .flatMapToDouble(element ->
                        Arrays.stream(element.isNumber() ? new double[] {element.asDouble()} : elements(element)))
                .toArray();
    }

    static void assertHolds(Value array, double... expected) {
        assertArrayEquals(expected, elements(array), 1e-6);
    }

    Value eval(String text) {
        return context.eval("grcuda", text);
    }

    Value call(String function, Object... arguments) {
        return eval(function).execute(arguments);
    }

    Value converted(String type, Object source) {
        return eval("DeviceArray").invokeMember("map", type, source);
    }

    Value vector(String type, double... values) {
        return converted(type, values);
    }

    @AfterEach
    void closeContext() {
        context.close();
    }
}
