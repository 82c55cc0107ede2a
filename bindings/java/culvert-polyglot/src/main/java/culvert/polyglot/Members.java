package culvert.polyglot;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** The table of an object's members, which a script can only read. A namespace may gain some at any time. */
final class Members {
    private final Map<String, Supplier<?>> readers = Collections.synchronizedMap(new LinkedHashMap<>());
    private final Set<String> functions = ConcurrentHashMap.newKeySet();

    Members value(String name, Object value) {
        return live(name, () -> value);
    }

    /** Adds one that is computed at each read. */
    Members live(String name, Supplier<?> reader) {
        readers.put(name, reader);
        return this;
    }

    Members function(GuestFunction function) {
        return function(function.name(), function);
    }

    Members function(String name, GuestFunction function) {
        functions.add(name);
        return value(name, function);
    }

    /** Adds a function that {@link GuestFunction#of} would make. */
    Members function(String declaration, Function<Call, Object> body) {
        return function(GuestFunction.of(declaration, body));
    }

    List<String> names() {
        return List.copyOf(readers.keySet());
    }

    boolean has(String name) {
        return readers.containsKey(name);
    }

    boolean isFunction(String name) {
        return functions.contains(name);
    }

    Object read(String name) {
        return readers.get(name).get();
    }
}
