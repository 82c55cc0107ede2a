package jcuda.internal;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.runtime.cudaDeviceProp;
import jcuda.runtime.cudaPointerAttributes;
import jcuda.tests.Host;
import org.junit.jupiter.api.Test;

/** Sets one field at a time, and holds the bytes that change to where the C compiler puts that field. */
class LayoutTest {
    private static final int NO_MEMBER = 0x7f7f7f7f;

    @Test
    void every_struct_has_the_size_and_the_offsets_that_c_gives_it() throws IOException, ReflectiveOperationException {
        Map<Class<?>, Set<String>> checked = new HashMap<>();
        for (String[] row : Host.table("layout.tsv")) {
            if (!row[0].equals("java")) {
                continue;
            }
            Class<?> type = Class.forName(row[1]);
            int offset = Integer.parseInt(row[3]);
            int size = Integer.parseInt(row[4]);
            if (row[2].isEmpty()) {
                assertEquals(size, blank(type).bytes, row[1]);
            } else {
                check(type.getField(row[2]), offset, size);
                checked.computeIfAbsent(type, unused -> new HashSet<>()).add(row[2]);
            }
        }
        assertTrue(checked.size() > 150, checked.size() + " structs");
        checked.forEach((type, names) -> {
            int dropped = type == cudaDeviceProp.class ? 8 : type == cudaPointerAttributes.class ? 2 : 0;
            long fields = Stream.of(type.getFields())
                    .filter(field -> !field.getName().equals("reserved") || names.contains("reserved"))
                    .count();
            assertEquals(fields - dropped, names.size(), type.getName());
        });
    }

    private static void check(Field field, int offset, int size) throws ReflectiveOperationException {
        Struct before = blank(field.getDeclaringClass());
        Struct after = blank(field.getDeclaringClass());
        Class<?> type = field.getType();
        boolean whole = type.isPrimitive()
                || Value.class.isAssignableFrom(type)
                || (type.isArray() && field.get(after) != null);
        if (type == Object.class) {
            field.getDeclaringClass()
                    .getField("fn")
                    .set(before, filled(field.getDeclaringClass().getField("fn").getType(), null));
            field.getDeclaringClass()
                    .getField("fn")
                    .set(after, field.getDeclaringClass().getField("fn").get(before));
        }
        field.set(after, filled(type, field.get(after)));
        BitSet changed = difference(before, after);
        if (type.isInterface()) {
            // A callback also sets the user data, which follows it.
            changed.clear(offset + size, offset + 2 * size);
        }
        if (whole) {
            assertEquals(
                    List.of(offset, offset + size), List.of(changed.nextSetBit(0), changed.length()), field.toString());
            assertArrayEquals(image(after), image(readBack(after)), field.toString());
        } else if (field.get(before) instanceof Struct nested) {
            int inside = difference(nested, (Struct) field.get(after)).nextSetBit(0);
            assertEquals(
                    List.of(offset + inside, size), List.of(changed.nextSetBit(0), nested.bytes), field.toString());
        } else {
            assertTrue(
                    changed.nextSetBit(0) >= offset && changed.length() <= offset + size,
                    field + " changes " + changed);
        }
    }

    /** Its tags select no member, so that any member of a union is written once it is set. */
    private static Struct blank(Class<?> type) throws ReflectiveOperationException {
        Struct struct = (Struct) type.getConstructor().newInstance();
        Object[] shown = struct.fields();
        for (int i = 0; i < shown.length; i += 2) {
            if (shown[i + 1] instanceof String
                    && List.of(
                                    "type",
                                    "resType",
                                    "resourceType",
                                    "subresourceType",
                                    "memHandleType",
                                    "field",
                                    "operation")
                            .contains(shown[i])
                    && !type.getSimpleName().equals("CUstreamBatchMemOpParams")) {
                type.getField((String) shown[i]).setInt(struct, NO_MEMBER);
            }
        }
        return struct;
    }

    /** A value whose every byte differs from a blank one's. */
    private static Object filled(Class<?> type, Object blank) throws ReflectiveOperationException {
        if (type.isPrimitive()) {
            return Map.of(
                            byte.class,
                            (byte) -1,
                            short.class,
                            (short) -1,
                            int.class,
                            -1,
                            long.class,
                            -1L,
                            float.class,
                            Float.intBitsToFloat(0xc1c1c1c1),
                            double.class,
                            Double.longBitsToDouble(0xc1c1c1c1c1c1c1c1L))
                    .get(type);
        }
        if (type.isArray()) {
            Object array = blank != null ? blank : Array.newInstance(type.getComponentType(), 1);
            for (int i = 0; blank != null && i < Array.getLength(array); i++) {
                Array.set(array, i, filled(type.getComponentType(), null));
            }
            return array;
        }
        if (type.isInterface()) {
            return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> null);
        }
        Object made = type.getConstructor().newInstance();
        if (made instanceof Struct struct) {
            // Its first field is enough to place it, and the rest have rows of their own.
            Field first = type.getField((String) struct.fields()[0]);
            first.set(made, filled(first.getType(), first.get(made)));
        }
        return made instanceof Value value ? Values.at(value, -1) : made;
    }

    private static BitSet difference(Struct a, Struct b) {
        byte[] first = image(a);
        byte[] second = image(b);
        BitSet changed = new BitSet();
        IntStream.range(0, first.length).filter(i -> first[i] != second[i]).forEach(changed::set);
        return changed;
    }

    private static byte[] image(Struct struct) {
        Call call = Call.begin(new Library("", 0, Integer::toString, 1, 1, null), "", 0, 0, 1);
        try {
            int at = call.struct(0, struct);
            call.seal();
            return call.copy(at, struct.bytes);
        } finally {
            call.end();
        }
    }

    /** A struct that has only the fields that were read from another's bytes. */
    private static Struct readBack(Struct struct) throws ReflectiveOperationException {
        Call call = Call.begin(new Library("", 0, Integer::toString, 1, 1, null), "", 0, 0, 1);
        try {
            Struct read = call.read(call.struct(0, struct), blank(struct.getClass()));
            read.image = null;
            return read;
        } finally {
            call.end();
        }
    }
}
