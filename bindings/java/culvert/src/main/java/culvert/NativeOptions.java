package culvert;

import static culvert.Calls.check;

import culvert.flat.RuntimeApi;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** An immutable set of options. Its first use makes a native one, so that later calls with it allocate nothing. */
final class NativeOptions {
    static final NativeOptions NONE = new NativeOptions(Map.of());

    private final Map<Integer, Object> values;
    private volatile long handle;

    private NativeOptions(Map<Integer, Object> values) {
        this.values = values;
    }

    NativeOptions with(int key, long value) {
        return changed(key, value);
    }

    NativeOptions with(int key, boolean value) {
        return with(key, value ? 1 : 0);
    }

    NativeOptions with(int key, long[] axes) {
        return changed(key, axes.clone());
    }

    NativeOptions with(int key, String[] texts) {
        return changed(key, texts.clone());
    }

    NativeOptions with(int key, DeviceArray array) {
        return changed(key, Objects.requireNonNull(array));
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

    private NativeOptions changed(int key, Object value) {
        Map<Integer, Object> changed = new HashMap<>(values);
        changed.put(key, value);
        return new NativeOptions(changed);
    }

    /** Threads that race here each make one, and all of them close with this object. */
    private long create() {
        long made = Calls.integer(RuntimeApi::optionsCreate);
        Reaper.register(this, made);
        values.forEach((key, value) -> check(set(made, key, value)));
        return made;
    }

    private static int set(long options, int key, Object value) {
        if (value instanceof String[] texts) {
            for (String text : texts) {
                check(RuntimeApi.optionsAddText(options, key, text));
            }
            return RuntimeApi.CULVERT_OK;
        }
        if (value instanceof DeviceArray array) {
            return RuntimeApi.optionsSetArray(options, key, array.handle);
        }
        if (value instanceof long[] axes) {
            return RuntimeApi.optionsSetIntegers(options, key, axes);
        }
        return value instanceof Double real
                ? RuntimeApi.optionsSetReal(options, key, real)
                : RuntimeApi.optionsSetInteger(options, key, (Long) value);
    }
}
