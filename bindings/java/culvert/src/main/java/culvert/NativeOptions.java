package culvert;

import static culvert.Calls.check;

import culvert.flat.RuntimeApi;
import java.util.HashMap;
import java.util.Map;

/** An immutable set of options. Its first use makes a native one, so that later calls with it allocate nothing. */
final class NativeOptions {
    static final NativeOptions NONE = new NativeOptions(Map.of());

    private final Map<Integer, Number> values;
    private volatile long handle;

    private NativeOptions(Map<Integer, Number> values) {
        this.values = values;
    }

    NativeOptions with(int key, long value) {
        return changed(key, value);
    }

    NativeOptions with(int key, boolean value) {
        return changed(key, value ? 1 : 0);
    }

    NativeOptions withReal(int key, double value) {
        return changed(key, value);
    }

    /** The native handle, which is valid while this object is reachable, or null for the defaults. */
    long handle() {
        if (handle == 0 && !values.isEmpty()) {
            handle = create();
        }
        return handle;
    }

    private NativeOptions changed(int key, Number value) {
        Map<Integer, Number> changed = new HashMap<>(values);
        changed.put(key, value);
        return new NativeOptions(changed);
    }

    /** Threads that race here each make one, and all of them close with this object. */
    private long create() {
        long made = Calls.integer(RuntimeApi::optionsCreate);
        Reaper.register(this, made);
        values.forEach((key, value) -> check(
                value instanceof Double real
                        ? RuntimeApi.optionsSetReal(made, key, real)
                        : RuntimeApi.optionsSetInteger(made, key, value.longValue())));
        return made;
    }
}
