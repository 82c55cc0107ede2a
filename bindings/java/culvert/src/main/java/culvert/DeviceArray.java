package culvert;

import static culvert.Calls.check;

import culvert.flat.KernelApi;
import culvert.flat.RuntimeApi;
import culvert.flat.Scalar;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Memory on a device, with an element type, a shape and strides. A view shares its array's memory. It closes with the
 * array, and with the scope that was innermost on the thread that made it. Indices start at 0, and -1 is the last.
 */
public final class DeviceArray extends ArrayOperand implements Coefficient, LinearOperator {
    /** The scope that a view also closes with, which must stay reachable. */
    volatile DeviceResource tiedTo;

    DeviceArray(long handle, DeviceResource owner) {
        super(handle, owner);
    }

    /** Where its memory is. */
    public MemoryKind memory() {
        return MemoryKind.of(property(RuntimeApi.CULVERT_ARRAY_MEMORY));
    }

    /** The bytes that the elements take when packed. */
    public long bytes() {
        return property(RuntimeApi.CULVERT_ARRAY_BYTES);
    }

    /** Whether the elements lie packed in row-major order. */
    public boolean isContiguous() {
        return property(RuntimeApi.CULVERT_ARRAY_CONTIGUOUS) != 0;
    }

    /** The distance, in elements, between neighbours along each axis. */
    public long[] strides() {
        return IntStream.range(0, rank())
                .mapToLong(axis -> Calls.integer(out -> RuntimeApi.arrayStride(handle, axis, out)))
                .toArray();
    }

    /** Views its float32 elements, for a lambda. */
    public FloatView floats() {
        return new FloatView(this);
    }

    /** Views its float64 elements, for a lambda. */
    public DoubleView doubles() {
        return new DoubleView(this);
    }

    /** Views its int32 or uint32 elements, for a lambda. */
    public IntView ints() {
        return new IntView(this);
    }

    /** Views its int64 or uint64 elements, for a lambda. */
    public LongView longs() {
        return new LongView(this);
    }

    /** Views its int16 or uint16 elements, for a lambda. */
    public ShortView shorts() {
        return new ShortView(this);
    }

    /** Views its uint16 elements, for a lambda. */
    public CharView chars() {
        return new CharView(this);
    }

    /** Views its int8 or uint8 elements, for a lambda. */
    public ByteView byteView() {
        return new ByteView(this);
    }

    /** Views its bool elements, for a lambda. */
    public BooleanView booleans() {
        return new BooleanView(this);
    }

    /** Views a part of each of the first axes, as NumPy's brackets do. */
    public DeviceArray get(Slice... slices) {
        return view(out -> RuntimeApi.arraySubscript(handle, Slice.ranges(slices), out));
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
        return view(out -> RuntimeApi.arrayTranspose(
                handle, Arrays.stream(axes).asLongStream().toArray(), out));
    }

    /** Views some axes backwards, or with none given, all of them. */
    public DeviceArray flip(long... axes) {
        return view(out -> RuntimeApi.arrayFlip(handle, axes, out));
    }

    /** Views it without some axes of extent 1, or with none given, without all such. */
    public DeviceArray squeeze(long... axes) {
        return view(out -> RuntimeApi.arraySqueeze(handle, axes, out));
    }

    /** Views it with a new axis of extent 1, which has the given number in the view. */
    public DeviceArray expandDims(int axis) {
        return view(out -> RuntimeApi.arrayExpandDims(handle, axis, out));
    }

    /** Views it with one axis moved to another place. */
    public DeviceArray moveaxis(int source, int destination) {
        return view(out -> RuntimeApi.arrayMoveaxis(handle, source, destination, out));
    }

    /** Views the main diagonal of a matrix, or of each of a stack. */
    public DeviceArray diagonal() {
        return view(out -> RuntimeApi.arrayDiagonal(handle, out));
    }

    /** Views the diagonal that lies so far above the main one, or for a negative offset, below it. */
    public DeviceArray diagonal(long offset) {
        return view(out -> RuntimeApi.arrayOffsetDiagonal(handle, offset, out));
    }

    /** Views a matrix, or each of a stack, transposed. */
    public DeviceArray matrixTranspose() {
        return view(out -> RuntimeApi.arrayMatrixTranspose(handle, out));
    }

    /** Views each position of an axis. */
    public List<DeviceArray> unstack(int axis) {
        return LongStream.range(0, extent(axis)).mapToObj(at -> index(axis, at)).toList();
    }

    /** Views the complex conjugates of the elements. */
    public DeviceArray conjugate() {
        return view(out -> RuntimeApi.arrayConjugate(handle, out));
    }

    /**
     * Views the same bytes as another type. If the sizes differ, the last axis must be contiguous, and its extent
     * changes.
     */
    public DeviceArray reinterpret(ElementType type) {
        return view(out -> RuntimeApi.arrayReinterpret(handle, type.code, out));
    }

    /**
     * Writes values in place, in this array's type, repeating them over its shape. They may be computed from this very
     * array: a temporary is used if they overlap it and are not the same elements.
     */
    public void assign(ArrayOperand values) {
        write(null, Scalars.onDevice(values), values);
    }

    /** Sets every element to a number, which must fit the type. */
    public void assign(double value) {
        write(null, Scalar.ofReal(value), null);
    }

    /** Sets every element to an integer. For {@link ElementType#UINT64}, the value is taken as unsigned. */
    public void assign(long value) {
        write(null, integer(value), null);
    }

    /** Writes values only where a mask of bools is true. Both repeat over this array's shape. */
    public void assignWhere(ArrayOperand mask, ArrayOperand values) {
        write(Objects.requireNonNull(mask), Scalars.onDevice(values), values);
    }

    /** Sets the elements where a mask of bools is true to a number, which must fit the type. */
    public void assignWhere(ArrayOperand mask, double value) {
        write(Objects.requireNonNull(mask), Scalar.ofReal(value), null);
    }

    /** Sets the elements where a mask of bools is true to an integer. */
    public void assignWhere(ArrayOperand mask, long value) {
        write(Objects.requireNonNull(mask), integer(value), null);
    }

    /** Waits for one element of a real array. An integer that a double cannot hold exactly is refused. */
    public double getDouble(long... index) {
        ComplexNumber value = getComplex(index);
        requireType(!type().isComplex(), "getComplex");
        return value.real();
    }

    /** Waits for one element of an integer or bool array. A uint64 comes as its bits. */
    public long getLong(long... index) {
        Scalar value = element(index);
        requireType(
                value.kind() == RuntimeApi.CULVERT_SCALAR_INTEGER || value.kind() == RuntimeApi.CULVERT_SCALAR_UNSIGNED,
                "getDouble or getComplex");
        return value.bits();
    }

    /** Waits for one element of any array. */
    public ComplexNumber getComplex(long... index) {
        return ComplexNumber.of(element(index), "getLong");
    }

    /** Sets one element, on its context's stream. The value must fit the type. */
    public void setDouble(long[] index, double value) {
        set(Scalar.ofReal(value), index);
    }

    /** The same, for a vector. */
    public void setDouble(long index, double value) {
        setDouble(new long[] {index}, value);
    }

    /** The same, for a matrix. */
    public void setDouble(long row, long column, double value) {
        setDouble(new long[] {row, column}, value);
    }

    /** Sets one element to an integer. For {@link ElementType#UINT64}, the value is taken as unsigned. */
    public void setLong(long[] index, long value) {
        set(integer(value), index);
    }

    /** The same, for a vector. */
    public void setLong(long index, long value) {
        setLong(new long[] {index}, value);
    }

    /** The same, for a matrix. */
    public void setLong(long row, long column, long value) {
        setLong(new long[] {row, column}, value);
    }

    /** Sets one element to a complex number. */
    public void setComplex(long[] index, ComplexNumber value) {
        set(Scalars.of(value), index);
    }

    /** The same, for a vector. */
    public void setComplex(long index, ComplexNumber value) {
        setComplex(new long[] {index}, value);
    }

    /** The same, for a matrix. */
    public void setComplex(long row, long column, ComplexNumber value) {
        setComplex(new long[] {row, column}, value);
    }

    /**
     * Waits for the work queued on a mapped or managed array, and gives its bytes in place, in native order, with any
     * gaps. The buffer keeps the memory alive. After later work, synchronise before looking again.
     */
    public ByteBuffer asByteBuffer() {
        return asByteBuffer(0, -1);
    }

    /** The same for a window of the bytes, as an array over 2 GiB needs. A length of -1 means all the rest. */
    public ByteBuffer asByteBuffer(long offset, int length) {
        long lease = newLease(offset, length);
        ByteBuffer memory = HostLease.memoryOf(lease);
        // Every view and slice of a direct buffer keeps that buffer reachable.
        Reaper.register(memory, lease);
        return memory;
    }

    /**
     * Waits for the work queued on a mapped or managed array, and lends its memory to the host. Unlike a buffer, a
     * lease can be closed, and can span more than 2 GiB.
     */
    public HostLease lease() {
        return new HostLease(this);
    }

    /** {@link #asByteBuffer()}, for a type that travels in a {@code short}. */
    public ShortBuffer asShortBuffer() {
        return typedBytes(ElementType.INT16).asShortBuffer();
    }

    /** {@link #asByteBuffer()}, for a type that travels in a {@code int}. */
    public IntBuffer asIntBuffer() {
        return typedBytes(ElementType.INT32).asIntBuffer();
    }

    /** {@link #asByteBuffer()}, for a type that travels in a {@code long}. */
    public LongBuffer asLongBuffer() {
        return typedBytes(ElementType.INT64).asLongBuffer();
    }

    /** {@link #asByteBuffer()}, for a type that travels in a {@code float}. */
    public FloatBuffer asFloatBuffer() {
        return typedBytes(ElementType.FLOAT32).asFloatBuffer();
    }

    /** {@link #asByteBuffer()}, for a type that travels in a {@code double}. */
    public DoubleBuffer asDoubleBuffer() {
        return typedBytes(ElementType.FLOAT64).asDoubleBuffer();
    }

    /**
     * Waits for the elements and returns them in row-major order. The type is bool, int8 or uint8. The methods below
     * also take a bool array, and give 1 and 0.
     */
    public boolean[] toBooleanArray() {
        boolean[] result = new boolean[hostLength(Byte.BYTES)];
        context().download(this, HostData.of(result));
        return result;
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

    /**
     * Waits for the elements and returns them in row-major order. The type is float32, or complex64 with its parts in
     * turn.
     */
    public float[] toFloatArray() {
        float[] result = new float[hostLength(Float.BYTES)];
        context().download(this, HostData.of(result));
        return result;
    }

    /**
     * Waits for the elements and returns them in row-major order. The type is float64, or complex128 with its parts in
     * turn.
     */
    public double[] toDoubleArray() {
        double[] result = new double[hostLength(Double.BYTES)];
        context().download(this, HostData.of(result));
        return result;
    }

    /**
     * Waits for the elements and returns them as nested arrays of its own shape, as in
     * {@code toArray(float[][].class)}. The type is real, and travels in that primitive.
     */
    public <T> T toArray(Class<T> arrayClass) {
        Object[] holder = NestedArray.around(arrayClass, shape());
        context().download(this, HostData.of(holder));
        return arrayClass.cast(holder[0]);
    }

    /** {@link #toBooleanArray()}, blocking no thread. */
    public CompletableFuture<boolean[]> toBooleanArrayAsync() {
        boolean[] result = new boolean[hostLength(Byte.BYTES)];
        return context().downloadAsync(this, HostData.of(result), result);
    }

    /** {@link #toByteArray()}, blocking no thread. */
    public CompletableFuture<byte[]> toByteArrayAsync() {
        byte[] result = new byte[hostLength(Byte.BYTES)];
        return context().downloadAsync(this, HostData.of(result), result);
    }

    /** {@link #toShortArray()}, blocking no thread. */
    public CompletableFuture<short[]> toShortArrayAsync() {
        short[] result = new short[hostLength(Short.BYTES)];
        return context().downloadAsync(this, HostData.of(result), result);
    }

    /** {@link #toIntArray()}, blocking no thread. */
    public CompletableFuture<int[]> toIntArrayAsync() {
        int[] result = new int[hostLength(Integer.BYTES)];
        return context().downloadAsync(this, HostData.of(result), result);
    }

    /** {@link #toLongArray()}, blocking no thread. */
    public CompletableFuture<long[]> toLongArrayAsync() {
        long[] result = new long[hostLength(Long.BYTES)];
        return context().downloadAsync(this, HostData.of(result), result);
    }

    /** {@link #toFloatArray()}, blocking no thread. */
    public CompletableFuture<float[]> toFloatArrayAsync() {
        float[] result = new float[hostLength(Float.BYTES)];
        return context().downloadAsync(this, HostData.of(result), result);
    }

    /** {@link #toDoubleArray()}, blocking no thread. */
    public CompletableFuture<double[]> toDoubleArrayAsync() {
        double[] result = new double[hostLength(Double.BYTES)];
        return context().downloadAsync(this, HostData.of(result), result);
    }

    long newLease(long offset, long length) {
        if (Waits.holdCarrier(context())) {
            return Waits.aside(() -> newLease(offset, length));
        }
        return Calls.integer(out -> RuntimeApi.arrayLease(handle, offset, length, out));
    }

    Scalar integer(long value) {
        boolean wraps = value < 0 && type() == ElementType.UINT64;
        return new Scalar(wraps ? RuntimeApi.CULVERT_SCALAR_UNSIGNED : RuntimeApi.CULVERT_SCALAR_INTEGER, 0, 0, value);
    }

    private Scalar element(long[] index) {
        if (Waits.holdCarrier(context())) {
            return Waits.aside(() -> element(index));
        }
        Scalar[] value = new Scalar[1];
        check(RuntimeApi.arrayGet(context().stream, handle, index, value), this, null);
        return value[0];
    }

    private void set(Scalar value, long[] index) {
        check(RuntimeApi.arraySet(context().stream, value, index, handle), this, null);
    }

    private ByteBuffer typedBytes(ElementType carrier) {
        requireType(type().carrier() == carrier, "the buffer of that type");
        return asByteBuffer();
    }

    private void requireType(boolean fits, String remedy) {
        if (!fits) {
            throw new IllegalArgumentException("the array is " + type() + "; use " + remedy);
        }
    }

    private void write(ArrayOperand mask, Scalar value, ArrayOperand holder) {
        DeviceContext on = worker();
        int status = mask == null
                ? KernelApi.assign(on.stream, value, handle)
                : KernelApi.assignWhere(on.stream, mask.handle, value, handle);
        check(status, on, this, mask, holder);
    }

    private DeviceArray view(ToIntFunction<long[]> call) {
        DeviceArray view = new DeviceArray(Calls.integer(call), owner instanceof DeviceArray ? owner : this);
        DeviceContext scope = worker();
        if (scope != context()) {
            check(RuntimeApi.contextTie(scope.handle, view.handle), scope, view);
            view.tiedTo = scope;
        }
        return view;
    }

    private int hostLength(int elementBytes) {
        long length = type() == ElementType.BOOL ? size() : bytes() / elementBytes;
        if (length > Integer.MAX_VALUE - 8) {
            throw new IllegalStateException(length + " values do not fit a Java array; download them in slices");
        }
        return (int) length;
    }
}
