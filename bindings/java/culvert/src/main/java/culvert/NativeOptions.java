package culvert;

import culvert.flat.RuntimeApi;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/** An immutable set of options, which becomes a native one for the length of a call. */
final class NativeOptions {
    static final NativeOptions NONE = new NativeOptions(Map.of());

    private final Map<Integer, Long> values;

    private NativeOptions(Map<Integer, Long> values) {
        this.values = values;
    }

    NativeOptions with(int key, long value) {
        Map<Integer, Long> changed = new HashMap<>(values);
        changed.put(key, value);
        return new NativeOptions(changed);
    }

    /** Passes the native handle to a call, and returns what that does. */
    long during(LongUnaryOperator call) {
        if (values.isEmpty()) {
            return call.applyAsLong(0);
        }
        long handle = Calls.integer(RuntimeApi::optionsCreate);
        try {
            values.forEach((key, value) -> Calls.check(RuntimeApi.optionsSetInteger(handle, key, value)));
            return call.applyAsLong(handle);
        } finally {
            RuntimeApi.discard(handle);
        }
    }
}
