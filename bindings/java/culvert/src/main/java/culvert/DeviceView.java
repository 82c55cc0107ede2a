package culvert;

import culvert.flat.KernelApi;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;

/**
 * An array's elements, for a lambda to capture. They can be read and written only inside a launch. One index counts the
 * elements in row-major order, and several index an axis each. Every index is checked.
 */
public abstract class DeviceView {
    /** A buffer holds less than 2 GiB. */
    private static final int WINDOW_BITS = 30;

    private final DeviceArray array;
    private final long[] shape;
    private final long size;
    private final int elementBits;

    // The rest is for the CPU. These are its last three extents, for an array that fits one window.
    private final int planes;
    private final int rows;
    private final int columns;

    private long[] strides;
    private long start;
    private long step;
    private boolean isPacked;
    private ByteBuffer[] memory;

    /** The memory, while some launch keeps it from being freed. */
    private ByteBuffer[] windows;

    private int launches;

    DeviceView(DeviceArray array, String name, ElementType... types) {
        ElementType type = array.type();
        if (!List.of(types).contains(type)) {
            throw new IllegalArgumentException("the array is " + type + ", but a view of " + name + "s needs "
                    + types[0] + "; take the view of its own type, or cast it");
        }
        this.array = array;
        shape = array.shape();
        size = array.size();
        elementBits = Integer.numberOfTrailingZeros(type.bytes());
        planes = shape.length > 2 ? (int) shape[shape.length - 3] : 1;
        rows = shape.length > 1 ? (int) shape[shape.length - 2] : 1;
        columns = shape.length > 0 ? (int) shape[shape.length - 1] : 1;
    }

    static DeviceView of(Class<?> element, DeviceArray array) {
        if (element == float.class || element == double.class) {
            return element == float.class ? array.floats() : array.doubles();
        }
        return element == int.class ? array.ints() : array.longs();
    }

    /** The array that it views. */
    public final DeviceArray array() {
        return array;
    }

    /** The number of elements. */
    public final long size() {
        return size;
    }

    /** The number of elements, which must fit an int. */
    public final int length() {
        return Math.toIntExact(size);
    }

    /** The number of elements along an axis, which must fit an int. In a lambda the axis is a constant. */
    public final int extent(int axis) {
        return Math.toIntExact(shape[Objects.checkIndex(axis, shape.length)]);
    }

    /** Gets all the memory of a packed array for the length of a launch, and then null. */
    abstract void setPacked(ByteBuffer whole);

    /** Finds the memory of an array on the CPU. It stays where it is for the array's life. */
    final synchronized void locate() {
        if (memory != null) {
            return;
        }
        strides = array.strides();
        isPacked = array.isContiguous();
        long span = 1;
        start = 0;
        step = 1;
        for (int axis = 0; axis < shape.length && size > 0; axis++) {
            start -= (shape[axis] - 1) * Math.min(strides[axis], 0);
            span += (shape[axis] - 1) * Math.abs(strides[axis]);
            step = shape[axis] > 1 ? strides[axis] : step;
        }
        ByteBuffer[] found = new ByteBuffer[size == 0 ? 0 : (int) ((span - 1) << elementBits >> WINDOW_BITS) + 1];
        for (int k = 0; k < found.length; k++) {
            ByteBuffer[] window = new ByteBuffer[1];
            Calls.check(
                    KernelApi.lambdaMemory(array.handle, (long) k << WINDOW_BITS, 1 << WINDOW_BITS, window),
                    array,
                    null);
            found[k] = window[0].order(ByteOrder.nativeOrder());
        }
        memory = found;
    }

    /** Counts a launch in, or out. */
    final synchronized void lend(boolean begins) {
        launches += begins ? 1 : -1;
        if (launches == (begins ? 1 : 0)) {
            windows = begins ? memory : null;
            setPacked(begins && isPacked && memory.length == 1 ? memory[0] : null);
        }
    }

    // A launch has checked that the number of indices suits the array.

    final int packedPlace(int row, int column) {
        return Objects.checkIndex(row, rows) * columns + Objects.checkIndex(column, columns);
    }

    final int packedPlace(int plane, int row, int column) {
        return Objects.checkIndex(plane, planes) * rows * columns + packedPlace(row, column);
    }

    final long place(long index) {
        requireLaunch();
        return start + Objects.checkIndex(index, size) * step;
    }

    final long place(int row, int column) {
        requireLaunch();
        return start + along(0, row) + along(1, column);
    }

    final long place(int plane, int row, int column) {
        return place(plane, row) + along(2, column);
    }

    final long place(int[] indices) {
        if (indices.length == 1) {
            return place(indices[0]);
        }
        requireLaunch();
        long place = start;
        for (int axis = 0; axis < indices.length; axis++) {
            place += along(axis, indices[axis]);
        }
        return place;
    }

    final ByteBuffer window(long place) {
        return windows[(int) (place << elementBits >> WINDOW_BITS)];
    }

    final int offset(long place) {
        return (int) (place << elementBits) & ((1 << WINDOW_BITS) - 1);
    }

    private long along(int axis, int index) {
        return Objects.checkIndex(index, shape[axis]) * strides[axis];
    }

    private void requireLaunch() {
        if (windows == null) {
            throw new IllegalStateException(
                    "a view works only inside a launch; elsewhere, use the array's own methods, such as toFloatArray");
        }
    }
}
