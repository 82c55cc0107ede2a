package culvert;

import culvert.flat.RuntimeApi;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Mapped or managed memory of any size, lent to the host. It stays valid after its array is closed, until this is
 * closed or garbage collected. An access makes no native call, and so waits for nothing: after later work on the array,
 * synchronise before looking again.
 *
 * <p>An index counts values of the method's own type from the array's first element, with any gaps. Nothing is
 * converted.
 */
public final class HostLease implements AutoCloseable {
    /** A buffer holds less than 2 GiB. No value lies across two windows of a power of two. */
    private static final int WINDOW_BYTES = 1 << 30;

    private final long bytes;
    private final List<Cleaner.Cleanable> leases = new ArrayList<>();

    /** Empty once closed. They never leave this object, whose lock keeps a close from coming during an access. */
    private ByteBuffer[] windows;

    HostLease(DeviceArray array) {
        bytes = span(array);
        windows = new ByteBuffer[(int) (Math.max(bytes - 1, 0) / WINDOW_BYTES) + 1];
        for (int i = 0; i < windows.length; i++) {
            long offset = (long) i * WINDOW_BYTES;
            long lease = array.newLease(offset, Math.min(bytes - offset, WINDOW_BYTES));
            leases.add(Reaper.register(this, lease));
            windows[i] = memoryOf(lease);
        }
    }

    /** The bytes from the array's first element to the end of its last. */
    public long bytes() {
        return bytes;
    }

    /** Reads the {@code byte} at an index. */
    public synchronized byte getByte(long index) {
        return window(index, Byte.BYTES).get(place(index, Byte.BYTES));
    }

    /** Writes the {@code byte} at an index. */
    public synchronized void setByte(long index, byte value) {
        window(index, Byte.BYTES).put(place(index, Byte.BYTES), value);
    }

    /** Reads the {@code short} at an index. */
    public synchronized short getShort(long index) {
        return window(index, Short.BYTES).getShort(place(index, Short.BYTES));
    }

    /** Writes the {@code short} at an index. */
    public synchronized void setShort(long index, short value) {
        window(index, Short.BYTES).putShort(place(index, Short.BYTES), value);
    }

    /** Reads the {@code int} at an index. */
    public synchronized int getInt(long index) {
        return window(index, Integer.BYTES).getInt(place(index, Integer.BYTES));
    }

    /** Writes the {@code int} at an index. */
    public synchronized void setInt(long index, int value) {
        window(index, Integer.BYTES).putInt(place(index, Integer.BYTES), value);
    }

    /** Reads the {@code long} at an index. */
    public synchronized long getLong(long index) {
        return window(index, Long.BYTES).getLong(place(index, Long.BYTES));
    }

    /** Writes the {@code long} at an index. */
    public synchronized void setLong(long index, long value) {
        window(index, Long.BYTES).putLong(place(index, Long.BYTES), value);
    }

    /** Reads the {@code float} at an index. */
    public synchronized float getFloat(long index) {
        return window(index, Float.BYTES).getFloat(place(index, Float.BYTES));
    }

    /** Writes the {@code float} at an index. */
    public synchronized void setFloat(long index, float value) {
        window(index, Float.BYTES).putFloat(place(index, Float.BYTES), value);
    }

    /** Reads the {@code double} at an index. */
    public synchronized double getDouble(long index) {
        return window(index, Double.BYTES).getDouble(place(index, Double.BYTES));
    }

    /** Writes the {@code double} at an index. */
    public synchronized void setDouble(long index, double value) {
        window(index, Double.BYTES).putDouble(place(index, Double.BYTES), value);
    }

    /** Ends the lease. It may be repeated, and never throws. */
    @Override
    public synchronized void close() {
        windows = new ByteBuffer[0];
        leases.forEach(Cleaner.Cleanable::clean);
    }

    /** The memory of a native lease, which is closed if this fails. */
    static ByteBuffer memoryOf(long lease) {
        ByteBuffer[] memory = new ByteBuffer[1];
        try {
            Calls.check(RuntimeApi.leaseMemory(lease, memory));
        } catch (RuntimeException failure) {
            RuntimeApi.discard(lease);
            throw failure;
        }
        return memory[0].order(ByteOrder.nativeOrder());
    }

    private static long span(DeviceArray array) {
        long[] shape = array.shape();
        long[] strides = array.strides();
        long last = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            last += (shape[axis] - 1) * Math.abs(strides[axis]);
        }
        return array.size() == 0 ? 0 : (last + 1) * array.type().bytes();
    }

    private ByteBuffer window(long index, int size) {
        if (windows.length == 0) {
            throw new IllegalStateException("the lease is closed");
        }
        return windows[(int) (Objects.checkIndex(index, bytes / size) * size / WINDOW_BYTES)];
    }

    private static int place(long index, int size) {
        return (int) (index * size % WINDOW_BYTES);
    }
}
