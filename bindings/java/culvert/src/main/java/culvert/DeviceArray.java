package culvert;

import static culvert.Calls.integer;

import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;
import java.util.Arrays;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * Memory on a device, with an element type, a shape and strides. A view shares its array's memory and closes with it.
 * Indices start at 0.
 */
public final class DeviceArray extends DeviceResource {
    DeviceArray(long handle, DeviceResource owner) {
        super(handle, owner);
    }

    /** Its device. */
    public Device device() {
        return Device.from(out -> RuntimeApi.arrayDevice(handle, out));
    }

    /** The type of its elements. */
    public ElementType type() {
        return ElementType.of(property(RuntimeApi.CULVERT_ARRAY_TYPE));
    }

    /** The number of axes. */
    public int rank() {
        return (int) property(RuntimeApi.CULVERT_ARRAY_RANK);
    }

    /** The number of elements. */
    public long size() {
        return property(RuntimeApi.CULVERT_ARRAY_SIZE);
    }

    /** The bytes that the elements take when packed. */
    public long bytes() {
        return property(RuntimeApi.CULVERT_ARRAY_BYTES);
    }

    /** Whether the elements lie packed in row-major order. */
    public boolean isContiguous() {
        return property(RuntimeApi.CULVERT_ARRAY_CONTIGUOUS) != 0;
    }

    /** The number of elements along an axis. */
    public long extent(int axis) {
        return integer(out -> RuntimeApi.arrayExtent(handle, axis, out));
    }

    /** The number of elements along each axis. */
    public long[] shape() {
        return IntStream.range(0, rank()).mapToLong(this::extent).toArray();
    }

    /** The distance, in elements, between neighbours along each axis. */
    public long[] strides() {
        return IntStream.range(0, rank())
                .mapToLong(axis -> integer(out -> RuntimeApi.arrayStride(handle, axis, out)))
                .toArray();
    }

    /** Views an axis from {@code start} up to but not including {@code stop}. */
    public DeviceArray slice(int axis, long start, long stop) {
        return slice(axis, start, stop, 1);
    }

    /** Views an axis in steps. A negative step walks backwards, and its stop may be -1. */
    public DeviceArray slice(int axis, long start, long stop, long step) {
        return view(out -> RuntimeApi.arraySlice(handle, axis, start, stop, step, out));
    }

    /** Views one position of an axis, which the view then lacks: a matrix's row is an index on axis 0. */
    public DeviceArray index(int axis, long index) {
        return view(out -> RuntimeApi.arrayIndex(handle, axis, index, out));
    }

    /** Views the same elements with another shape, in which one extent may be -1. It never copies. */
    public DeviceArray reshape(long... shape) {
        return view(out -> RuntimeApi.arrayReshape(handle, shape, out));
    }

    /** Views the axes in the given order, or with none given, reversed. */
    public DeviceArray transpose(int... axes) {
        return view(out -> RuntimeApi.arrayTranspose(handle, Arrays.stream(axes).asLongStream().toArray(), out));
    }

    /** Views the complex conjugates of the elements. */
    public DeviceArray conjugate() {
        return view(out -> RuntimeApi.arrayConjugate(handle, out));
    }

    /** Waits for the elements and returns them in row-major order. The type is int8 or uint8. */
    public byte[] toByteArray() {
        byte[] result = new byte[hostLength(Byte.BYTES)];
        context().download(this, HostData.of(result));
        return result;
    }

    /** Waits for the elements and returns them in row-major order. The type is any of 16 bits. */
    public short[] toShortArray() {
        short[] result = new short[hostLength(Short.BYTES)];
        context().download(this, HostData.of(result));
        return result;
    }

    /** Waits for the elements and returns them in row-major order. The type is int32 or uint32. */
    public int[] toIntArray() {
        int[] result = new int[hostLength(Integer.BYTES)];
        context().download(this, HostData.of(result));
        return result;
    }

    /** Waits for the elements and returns them in row-major order. The type is int64 or uint64. */
    public long[] toLongArray() {
        long[] result = new long[hostLength(Long.BYTES)];
        context().download(this, HostData.of(result));
        return result;
    }

    /** Waits for the elements and returns them in row-major order. The type is float32, or complex64 with its parts in turn. */
    public float[] toFloatArray() {
        float[] result = new float[hostLength(Float.BYTES)];
        context().download(this, HostData.of(result));
        return result;
    }

    /** Waits for the elements and returns them in row-major order. The type is float64, or complex128 with its parts in turn. */
    public double[] toDoubleArray() {
        double[] result = new double[hostLength(Double.BYTES)];
        context().download(this, HostData.of(result));
        return result;
    }

    @Override
    public String toString() {
        return isOpen() ? "DeviceArray " + Arrays.toString(shape()) + " " + type() + " on " + device() : "closed DeviceArray";
    }

    Scalar scalar() {
        return Scalar.onDevice(handle);
    }

    private long property(int key) {
        return integer(out -> RuntimeApi.arrayInteger(handle, key, out));
    }

    private DeviceArray view(ToIntFunction<long[]> call) {
        return new DeviceArray(integer(call), owner instanceof DeviceArray ? owner : this);
    }

    private int hostLength(int elementBytes) {
        long length = bytes() / elementBytes;
        if (length > Integer.MAX_VALUE - 8) {
            throw new IllegalStateException(length + " values do not fit a Java array; download them in slices");
        }
        return (int) length;
    }
}
