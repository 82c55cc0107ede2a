package culvert.flat;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Objects;

/** Host memory for the flat layer. Its bounds are checked when it is made. */
public final class HostRegion {
    private final Object base;
    private final long offset;
    private final long bytes;

    private HostRegion(Object base, long offset, long bytes) {
        this.base = base;
        this.offset = offset;
        this.bytes = bytes;
    }

    /** A whole array of a numeric primitive type. */
    public static HostRegion ofArray(Object array) {
        return ofArray(array, 0, Array.getLength(array));
    }

    /** Some elements of an array of a numeric primitive type. */
    public static HostRegion ofArray(Object array, int offset, int length) {
        long size = elementSize(array);
        Objects.checkFromIndexSize(offset, length, Array.getLength(array));
        return new HostRegion(array, offset * size, length * size);
    }

    /** A writable buffer's bytes from its position to its limit. The position is left alone. */
    public static HostRegion ofBuffer(ByteBuffer buffer) {
        if (buffer.isReadOnly()) {
            throw new IllegalArgumentException("the buffer is read-only");
        }
        ByteBuffer window = buffer.slice();
        return window.isDirect()
                ? new HostRegion(window, 0, window.capacity())
                : ofArray(window.array(), window.arrayOffset(), window.capacity());
    }

    /** Its length. */
    public long bytes() {
        return bytes;
    }

    Object base() {
        return base;
    }

    long offset() {
        return offset;
    }

    private static int elementSize(Object array) {
        if (array instanceof float[] || array instanceof int[]) {
            return 4;
        }
        if (array instanceof double[] || array instanceof long[]) {
            return 8;
        }
        if (array instanceof short[] || array instanceof char[]) {
            return 2;
        }
        if (array instanceof byte[]) {
            return 1;
        }
        throw new IllegalArgumentException(array.getClass().getSimpleName() + " is no array of numbers");
    }
}
