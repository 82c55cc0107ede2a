package culvert;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.stream.LongStream;

/** A rectangular array of any depth. Booleans become bytes, so that a download cannot store one that is neither. */
final class NestedArray implements Staging {
    final Class<?> element;
    final long[] shape;
    final int length;

    private final Object array;

    NestedArray(Object array) {
        this.array = array;
        Class<?> type = array.getClass();
        LongStream.Builder extents = LongStream.builder();
        for (Object level = array; type.isArray(); type = type.getComponentType()) {
            int extent = level == null ? 0 : Array.getLength(level);
            extents.add(extent);
            level = extent > 0 && level instanceof Object[] rows ? rows[0] : null;
        }
        if (!type.isPrimitive()) {
            throw new IllegalArgumentException(array.getClass().getSimpleName() + " is no array of primitives");
        }
        element = type;
        shape = extents.build().toArray();
        length = requireRoom(shape);
        visit(array, 0, 0, (row, offset) -> {});
    }

    /** Makes an array whose one element is a new array of that class and shape. */
    static Object[] around(Class<?> arrayClass, long[] shape) {
        Class<?> element = arrayClass;
        int depth = 0;
        for (; element.isArray(); element = element.getComponentType()) {
            depth++;
        }
        if (depth != shape.length || depth == 0 || !element.isPrimitive()) {
            throw new IllegalArgumentException(
                    arrayClass.getSimpleName() + " is no array of primitives for the shape " + Arrays.toString(shape));
        }
        requireRoom(shape);
        LongStream extents = LongStream.concat(LongStream.of(1), Arrays.stream(shape));
        return (Object[])
                Array.newInstance(element, extents.mapToInt(Math::toIntExact).toArray());
    }

    private static int requireRoom(long[] shape) {
        double count = Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
        if (count > Integer.MAX_VALUE - 8) {
            throw new IllegalArgumentException(
                    "a nested array of shape " + Arrays.toString(shape) + " is too large; copy it in parts");
        }
        return (int) count;
    }

    @Override
    public Object allocate() {
        return Array.newInstance(element == boolean.class ? byte.class : element, length);
    }

    @Override
    public void gather(Object flat) {
        visit(array, 0, 0, (row, offset) -> {
            if (row instanceof boolean[] flags) {
                for (int i = 0; i < flags.length; i++) {
                    ((byte[]) flat)[offset + i] = (byte) (flags[i] ? 1 : 0);
                }
            } else {
                System.arraycopy(row, 0, flat, offset, Array.getLength(row));
            }
        });
    }

    @Override
    public void scatter(Object flat) {
        visit(array, 0, 0, (row, offset) -> {
            if (row instanceof boolean[] flags) {
                for (int i = 0; i < flags.length; i++) {
                    flags[i] = ((byte[]) flat)[offset + i] != 0;
                }
            } else {
                System.arraycopy(flat, offset, row, 0, Array.getLength(row));
            }
        });
    }

    /** Returns the offset after the last row. */
    private int visit(Object level, int axis, int offset, RowVisitor visitor) {
        if (level == null || Array.getLength(level) != shape[axis]) {
            String found = level == null ? "a null row" : "a row of " + Array.getLength(level);
            throw new IllegalArgumentException("the nested array is ragged: on axis " + axis + " it has " + found
                    + " where " + shape[axis] + " are expected");
        }
        if (axis == shape.length - 1) {
            visitor.visit(level, offset);
            return offset + (int) shape[axis];
        }
        int next = offset;
        for (Object row : (Object[]) level) {
            next = visit(row, axis + 1, next, visitor);
        }
        return next;
    }

    private interface RowVisitor {
        void visit(Object row, int offset);
    }
}
