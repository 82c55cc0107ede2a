package culvert.flat;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Objects;

/** Host memory for the flat layer. Its bounds are checked when it is made. */
public final class HostRegion {
    /** No bytes. It crosses JNI with no call back into the JVM. */
    public static final HostRegion EMPTY = ofAddress(0, 0);

    private final Object base;
    private final long offset;
    private final long bytes;
    private final boolean writable;

    private HostRegion(Object base, long offset, long bytes, boolean writable) {
        this.writable = writable;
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
        return new HostRegion(array, offset * size, length * size, true);
    }

    /**
     * A direct or array-backed buffer's bytes, as they lie, from its position to its limit. The position is left alone.
     */
    public static HostRegion ofBuffer(Buffer buffer) {
        Buffer window = buffer.slice();
        if (!window.isDirect()) {
            return ofArray(window.array(), window.arrayOffset(), window.capacity());
        }
        long size = window instanceof ByteBuffer ? 1 : 2;
        if (window instanceof IntBuffer || window instanceof FloatBuffer) {
            size = 4;
        } else if (window instanceof LongBuffer || window instanceof DoubleBuffer) {
            size = 8;
        }
        return new HostRegion(window, 0, size * window.capacity(), !window.isReadOnly());
    }

    /** Memory outside the heap. Nothing can check that it is really there. */
    public static HostRegion ofAddress(long address, long bytes) {
        if (bytes < 0 || (address == 0 && bytes > 0)) {
            throw new IllegalArgumentException("there cannot be " + bytes + " bytes at the address " + address);
        }
        return new HostRegion(null, address, bytes, true);
    }

    /** Its length. */
    public long bytes() {
        return bytes;
    }

    /** Whether it is a direct buffer's memory. */
    public boolean isDirect() {
        return base instanceof Buffer;
    }

    Object base() {
        return base;
    }

    Object writableBase() {
        if (!writable) {
            throw new IllegalArgumentException("the buffer is read-only");
        }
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
