package jcuda;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import jcuda.internal.Values;

/**
 * An address on the device or the host, or a place in a Java array or buffer. A pointer to an array aliases it: a call
 * reads what the array holds then, and has written its results when it returns.
 */
public class Pointer extends NativePointerObject {
    /** C's NULL, for a call to fill. */
    public Pointer() {}

    /** One with a known address. */
    protected Pointer(long nativePointer) {
        super(nativePointer);
    }

    /** A copy. */
    protected Pointer(Pointer other) {
        super(other);
    }

    /** A copy that is some bytes further on. */
    protected Pointer(Pointer other, long byteOffset) {
        super(other, byteOffset);
    }

    /** Points to the start of an array. */
    public static Pointer to(byte[] values) {
        return Values.overArray(new Pointer(), values, values.length, Sizeof.BYTE);
    }

    /** Points to the start of an array. */
    public static Pointer to(char[] values) {
        return Values.overArray(new Pointer(), values, values.length, Sizeof.CHAR);
    }

    /** Points to the start of an array. */
    public static Pointer to(short[] values) {
        return Values.overArray(new Pointer(), values, values.length, Sizeof.SHORT);
    }

    /** Points to the start of an array. */
    public static Pointer to(int[] values) {
        return Values.overArray(new Pointer(), values, values.length, Sizeof.INT);
    }

    /** Points to the start of an array. */
    public static Pointer to(float[] values) {
        return Values.overArray(new Pointer(), values, values.length, Sizeof.FLOAT);
    }

    /** Points to the start of an array. */
    public static Pointer to(long[] values) {
        return Values.overArray(new Pointer(), values, values.length, Sizeof.LONG);
    }

    /** Points to the start of an array. */
    public static Pointer to(double[] values) {
        return Values.overArray(new Pointer(), values, values.length, Sizeof.DOUBLE);
    }

    /**
     * Points to a buffer, whatever its position: to the start of a direct one, and to the start of the whole array
     * behind any other.
     *
     * @throws IllegalArgumentException if it is null, or is neither direct nor has an array
     */
    public static Pointer to(Buffer buffer) {
        return Values.overBuffer(new Pointer(), buffer, false);
    }

    /**
     * Points to a buffer's position.
     *
     * @throws IllegalArgumentException if it is null or a CharBuffer, or is neither direct nor has an array
     */
    public static Pointer toBuffer(Buffer buffer) {
        if (buffer instanceof CharBuffer) {
            throw new IllegalArgumentException("buffer is a CharBuffer; use Pointer.to");
        }
        return Values.overBuffer(new Pointer(), buffer, true);
    }

    /**
     * Points to a C array of pointers or handles, which each call builds anew. What a call changes in it is written
     * back to them.
     */
    public static Pointer to(NativePointerObject... pointers) {
        return Values.overList(new Pointer(), pointers);
    }

    /** A copy that is some bytes further on. */
    public Pointer withByteOffset(long byteOffset) {
        return new Pointer(this, byteOffset);
    }

    /**
     * A view, in native order, of some bytes of the ByteBuffer or the host allocation behind it, or null if there is
     * neither. It ignores {@link #withByteOffset}. It must not be used once the allocation is freed.
     *
     * @throws IllegalArgumentException if the range is not inside the memory
     * @throws ArithmeticException if the range is too large for a buffer
     */
    public ByteBuffer getByteBuffer(long byteOffset, long byteSize) {
        return Values.view(this, byteOffset, byteSize);
    }

    /** The same, for all of the bytes. */
    public ByteBuffer getByteBuffer() {
        return Values.view(this);
    }

    /** The sum of its offsets. */
    protected long getByteOffset() {
        return Values.offset(this);
    }

    @Override
    public String toString() {
        return getClass().getSimpleName() + "[nativePointer=0x" + Long.toHexString(getNativePointer()) + ",byteOffset="
                + getByteOffset() + "]";
    }
}
