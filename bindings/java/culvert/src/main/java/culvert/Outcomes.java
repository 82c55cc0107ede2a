package culvert;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the resources in what a task has returned or thrown. */
final class Outcomes {
    private Outcomes() {}

    /** It looks into Culvert's own results, and into records, arrays, collections and maps. */
    static List<DeviceResource> resourcesIn(Object outcome) {
        List<DeviceResource> found = new ArrayList<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Collection<?>> unread = new ArrayDeque<>();
        unread.add(Collections.singleton(outcome));
        while (!unread.isEmpty()) {
            for (Object item : unread.remove()) {
                Collection<?> parts = partsOf(item);
                if (item instanceof DeviceResource resource && seen.add(item)) {
                    found.add(resource);
                } else if (!parts.isEmpty() && seen.add(item)) {
                    unread.add(parts);
                }
            }
        }
        return found;
    }

    private static Collection<?> partsOf(Object item) {
        if (item instanceof IterationResult result) {
            return List.of(result.x());
        } else if (item instanceof LeastSquares result) {
            return List.of(result.x());
        } else if (item instanceof RandomStreams streams) {
            return List.of(streams.array());
        } else if (item instanceof NotConvergedException failure) {
            return Collections.singleton(failure.lastIterate());
        } else if (item instanceof Throwable failure) {
            return Collections.singleton(failure.getCause());
        } else if (item instanceof Record record) {
            return componentsOf(record);
        } else if (item instanceof Object[] array) {
            return Arrays.asList(array);
        } else if (item instanceof Map<?, ?> map) {
            return map.values();
        } else if (item instanceof Optional<?> optional) {
            return optional.stream().toList();
        }
        return item instanceof Collection<?> items ? items : List.of();
    }

    /** A module may hide a record, which then counts as any other class. */
    private static List<Object> componentsOf(Record record) {
        List<Object> components = new ArrayList<>();
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            Method accessor = component.getAccessor();
            try {
                if (!component.getType().isPrimitive() && accessor.trySetAccessible()) {
                    components.add(accessor.invoke(record));
                }
            } catch (ReflectiveOperationException failure) {
                throw new IllegalStateException(accessor + " failed on a task's result", failure);
            }
        }
        return components;
    }
}
