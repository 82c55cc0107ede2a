package culvert;

import culvert.flat.RuntimeApi;
import java.lang.ref.Reference;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * Turns flat calls into results and exceptions, whatever the exceptions switch says. The objects passed after a call
 * are those whose handles it used: they stay reachable until it has returned, so the cleaner cannot close them first.
 */
final class Calls {
    private Calls() {}

    static void check(int status) {
        if (status != RuntimeApi.CULVERT_OK) {
            throw CulvertException.lastFailure();
        }
    }

    static void check(int status, Object first, Object second) {
        Reference.reachabilityFence(first);
        Reference.reachabilityFence(second);
        check(status);
    }

    static void check(int status, Object first, Object second, Object third) {
        Reference.reachabilityFence(third);
        check(status, first, second);
    }

    static void check(int status, Object first, Object second, Object third, Object fourth) {
        Reference.reachabilityFence(fourth);
        check(status, first, second, third);
    }

    static void check(int status, Object first, Object second, Object third, Object fourth, Object fifth) {
        Reference.reachabilityFence(fifth);
        check(status, first, second, third, fourth);
    }

    /** The handle of an argument that may be null. */
    static long optional(DeviceResource resource) {
        return resource == null ? 0 : resource.handle;
    }

    static long[] handles(List<? extends ArrayOperand> arrays) {
        return arrays.stream().mapToLong(ArrayOperand::handle).toArray();
    }

    // The lambdas below capture the objects that they use, so keeping a lambda reachable keeps those.

    static long integer(ToIntFunction<long[]> call) {
        return integers(1, call)[0];
    }

    static long[] integers(int count, ToIntFunction<long[]> call) {
        long[] result = new long[count];
        check(call.applyAsInt(result), call, null);
        return result;
    }

    static double real(ToIntFunction<double[]> call) {
        double[] result = new double[1];
        check(call.applyAsInt(result), call, null);
        return result[0];
    }

    static String text(ToIntFunction<String[]> call) {
        String[] result = new String[1];
        check(call.applyAsInt(result), call, null);
        return result[0];
    }

    /** Makes an object. If memory has run out, forgotten objects are freed and it is tried once more. */
    static long newHandle(ToIntFunction<long[]> call) {
        try {
            return integer(call);
        } catch (DeviceOutOfMemoryException failure) {
            if (failure.status() != ErrorStatus.OUT_OF_MEMORY) {
                throw failure;
            }
            RuntimeApi.logDebug("Collecting garbage and trying again, after: " + failure.getMessage());
            Reaper.collect();
            return integer(call);
        }
    }

    static <T> T find(T[] values, Predicate<T> matches, T otherwise) {
        for (T value : values) {
            if (matches.test(value)) {
                return value;
            }
        }
        return otherwise;
    }
}
