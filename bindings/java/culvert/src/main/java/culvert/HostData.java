package culvert;

import culvert.flat.HostRegion;
import culvert.flat.RuntimeApi;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Map;

/**
 * Host memory to copy from or to, in row-major order. Nothing but booleans is converted: its type is the array's own,
 * or the one that {@link ElementType} says that type travels in.
 */
public final class HostData {
    private static final long[] NO_SHAPE = {};
    private static final Map<Class<?>, ElementType> TYPES = Map.of(
            boolean.class,
            ElementType.BOOL,
            byte.class,
            ElementType.INT8,
            short.class,
            ElementType.INT16,
            char.class,
            ElementType.UINT16,
            int.class,
            ElementType.INT32,
            long.class,
            ElementType.INT64,
            float.class,
            ElementType.FLOAT32,
            double.class,
            ElementType.FLOAT64);

    /** Null for raw bytes. */
    final ElementType type;

    final long bytes;

    // One of these two is null.
    private final HostRegion region;
    private final Staging staging;

    /** Whether it is raw bytes that hold their numbers in the other order than the device's. */
    private final boolean swapped;

    private HostData(ElementType type, HostRegion region) {
        this(type, region.bytes(), region, null, false);
    }

    private HostData(ElementType type, long bytes, HostRegion region, Staging staging, boolean swapped) {
        this.type = type;
        this.bytes = bytes;
        this.region = region;
        this.staging = staging;
        this.swapped = swapped;
    }

    /** A whole array. */
    public static HostData of(byte[] array) {
        return of(array, 0, array.length);
    }

    /** Part of an array. */
    public static HostData of(byte[] array, int offset, int length) {
        return new HostData(ElementType.INT8, HostRegion.ofArray(array, offset, length));
    }

    /** A whole array. */
    public static HostData of(short[] array) {
        return of(array, 0, array.length);
    }

    /** Part of an array. */
    public static HostData of(short[] array, int offset, int length) {
        return new HostData(ElementType.INT16, HostRegion.ofArray(array, offset, length));
    }

    /** A whole array. */
    public static HostData of(int[] array) {
        return of(array, 0, array.length);
    }

    /** Part of an array. */
    public static HostData of(int[] array, int offset, int length) {
        return new HostData(ElementType.INT32, HostRegion.ofArray(array, offset, length));
    }

    /** A whole array. */
    public static HostData of(long[] array) {
        return of(array, 0, array.length);
    }

    /** Part of an array. */
    public static HostData of(long[] array, int offset, int length) {
        return new HostData(ElementType.INT64, HostRegion.ofArray(array, offset, length));
    }

    /** A whole array. */
    public static HostData of(float[] array) {
        return of(array, 0, array.length);
    }

    /** Part of an array. */
    public static HostData of(float[] array, int offset, int length) {
        return new HostData(ElementType.FLOAT32, HostRegion.ofArray(array, offset, length));
    }

    /** A whole array. */
    public static HostData of(double[] array) {
        return of(array, 0, array.length);
    }

    /** Part of an array. */
    public static HostData of(double[] array, int offset, int length) {
        return new HostData(ElementType.FLOAT64, HostRegion.ofArray(array, offset, length));
    }

    /** A whole array. */
    public static HostData of(char[] array) {
        return of(array, 0, array.length);
    }

    /** Part of an array. */
    public static HostData of(char[] array, int offset, int length) {
        return new HostData(ElementType.UINT16, HostRegion.ofArray(array, offset, length));
    }

    /** Booleans. An array of numbers gets them as 1 and 0, and an int8 or uint8 one gives true for all but 0. */
    public static HostData of(boolean[] array) {
        return staged(new NestedArray(array));
    }

    /** A rectangular nested array of any depth, such as a {@code float[][]}. It passes through a flat copy. */
    public static HostData of(Object[] nested) {
        return staged(new NestedArray(nested));
    }

    /**
     * A buffer from its position to its limit; the position is left alone. A typed buffer may have either byte order. A
     * {@code ByteBuffer} is raw bytes. It suits any element type if its order is native, and otherwise only types of
     * one byte.
     *
     * <p>A buffer over an {@code Arena}'s memory keeps the arena from closing while a call uses it. A call throws if
     * the arena is closed already.
     */
    public static HostData of(Buffer buffer) {
        NioBuffer nio = new NioBuffer(buffer);
        ElementType own = TYPES.get(nio.element);
        ElementType type = nio.element == byte.class ? null : own;
        long bytes = (long) nio.window.capacity() * own.bytes();
        boolean swapped = buffer instanceof ByteBuffer raw && NioBuffer.isSwapped(raw);
        return nio.isReachable()
                ? new HostData(type, bytes, HostRegion.ofBuffer(nio.window), null, swapped)
                : new HostData(type, bytes, null, nio, swapped);
    }

    /** Raw bytes outside the heap. Nothing can check that they are really there. */
    public static HostData ofAddress(long address, long bytes) {
        return new HostData(null, HostRegion.ofAddress(address, bytes));
    }

    private static HostData staged(NestedArray array) {
        ElementType type = TYPES.get(array.element);
        return new HostData(type, (long) array.length * type.bytes(), null, array, false);
    }

    /** Refuses bytes that would give other numbers as elements of a type. */
    void requireOrderFor(ElementType elements) {
        if (swapped && elements.bytes() > 1) {
            throw new IllegalArgumentException("the host's data is " + NioBuffer.whySwapped(elements + " values"));
        }
    }

    /** The same for an array's elements. Its type is asked for only if that matters. */
    void requireOrderFor(DeviceArray array) {
        if (swapped) {
            requireOrderFor(array.type());
        }
    }

    void requireOrderFor(SparseMatrix matrix) {
        if (swapped) {
            requireOrderFor(matrix.type());
        }
    }

    /** The same for a variable of a kernel's, whose type is not known. */
    void requireOrderForVariable() {
        if (swapped) {
            throw new IllegalArgumentException("the value is " + NioBuffer.whySwapped("numbers"));
        }
    }

    boolean isDirect() {
        return region != null ? region.isDirect() : staging instanceof NioBuffer nio && nio.window.isDirect();
    }

    int typeCode() {
        return type != null ? type.code : RuntimeApi.CULVERT_ANY_TYPE;
    }

    /** A nested array's own shape, or else no axes. */
    long[] shape() {
        return staging instanceof NestedArray nested ? nested.shape : NO_SHAPE;
    }

    HostRegion source() {
        if (staging == null) {
            return region;
        }
        Object flat = staging.allocate();
        staging.gather(flat);
        return HostRegion.ofArray(flat);
    }

    /** Null unless a download must pass through a flat array. It goes to {@link #target} and then {@link #finish}. */
    Object scratch() {
        if (staging instanceof NioBuffer nio && nio.window.isReadOnly()) {
            throw new IllegalArgumentException("the buffer is read-only");
        }
        return staging != null ? staging.allocate() : null;
    }

    HostRegion target(Object scratch) {
        return scratch != null ? HostRegion.ofArray(scratch) : region;
    }

    void finish(Object scratch) {
        if (scratch != null) {
            staging.scatter(scratch);
        }
    }
}
