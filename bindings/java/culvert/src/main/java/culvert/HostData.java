package culvert;

import culvert.flat.HostRegion;
import culvert.flat.RuntimeApi;
import java.nio.ByteBuffer;

/**
 * Host memory to copy from or to, in row-major order. Nothing is converted: its type is the array's own, or the one
 * that {@link ElementType} says that type travels in.
 */
public final class HostData {
    /** Null for raw bytes. */
    final ElementType type;

    final HostRegion region;

    private HostData(ElementType type, HostRegion region) {
        this.type = type;
        this.region = region;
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

    /** A buffer from its position to its limit, as raw bytes that suit any element type. */
    public static HostData of(ByteBuffer buffer) {
        return new HostData(null, HostRegion.ofBuffer(buffer));
    }

    int typeCode() {
        return type != null ? type.code : RuntimeApi.CULVERT_ANY_TYPE;
    }
}
