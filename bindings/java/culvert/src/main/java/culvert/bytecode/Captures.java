package culvert.bytecode;

import culvert.DeviceView;
import java.lang.reflect.Field;
import java.util.List;

/** Reads what a lambda has captured, as the words of a launch. It allocates nothing. */
public final class Captures {
    private final int[] roots;
    private final Field[][] paths;

    /** The listing is the core's. */
    Captures(String listing, List<Field> fields) {
        String[] lines = listing.isEmpty() ? new String[0] : listing.split("\n", 0);
        roots = new int[lines.length];
        paths = new Field[lines.length][];
        for (int k = 0; k < lines.length; k++) {
            String[] numbers = lines[k].split(" ", 0);
            roots[k] = Integer.parseInt(numbers[0]);
            paths[k] = new Field[numbers.length - 1];
            for (int step = 1; step < numbers.length; step++) {
                paths[k][step - 1] = Translation.opened(fields.get(Integer.parseInt(numbers[step])));
            }
        }
    }

    /** Their number. */
    public int count() {
        return paths.length;
    }

    /** The name of the field that holds one. */
    public String name(int capture) {
        return paths[capture][paths[capture].length - 1].getName();
    }

    /**
     * Puts them among the words from a place on, and each view at its own place among the views, unless those are null.
     */
    @SuppressWarnings("EnumOrdinal")
    public void read(Object body, Object combine, long[] words, int first, DeviceView[] views) {
        try {
            for (int k = 0; k < paths.length; k++) {
                Field[] path = paths[k];
                Object owner = roots[k] == 0 ? body : combine;
                for (int step = 0; step < path.length - 1; step++) {
                    owner = present(path[step], owner);
                }
                Field field = path[path.length - 1];
                if (field.getType().isPrimitive()) {
                    words[first + k] = bits(field, owner);
                } else if (present(field, owner) instanceof DeviceView view) {
                    words[first + k] = view.array().handle();
                    if (views != null) {
                        views[k] = view;
                    }
                } else {
                    words[first + k] = ((Enum<?>) present(field, owner)).ordinal();
                }
            }
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** A primitive field of an object, as a word. */
    private static long bits(Field field, Object owner) throws IllegalAccessException {
        Class<?> type = field.getType();
        if (type == float.class) {
            return Float.floatToRawIntBits(field.getFloat(owner));
        }
        if (type == double.class) {
            return Double.doubleToRawLongBits(field.getDouble(owner));
        }
        return type != boolean.class ? field.getLong(owner) : field.getBoolean(owner) ? 1 : 0;
    }

    private static Object present(Field field, Object owner) {
        Object value = get(field, owner);
        if (value == null) {
            String name = field.getName().startsWith("arg$") ? "" : " " + field.getName();
            throw new NullPointerException(
                    "the " + field.getType().getSimpleName() + name + " that a lambda captures is null");
        }
        return value;
    }

    /** The field is accessible. */
    static Object get(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
