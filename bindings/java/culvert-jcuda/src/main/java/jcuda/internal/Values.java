package jcuda.internal;

import culvert.DeviceArray;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;

/** Reads and sets the state of handles and pointers, for the packages that users see. */
public final class Values {
    private Values() {}

    public static long base(Value value) {
        return value.base;
    }

    public static long offset(Value value) {
        return value.offset;
    }

    public static <T extends Value> T at(T value, long address) {
        value.set(address);
        return value;
    }

    /** The address that it stands for outside any call. */
    public static long address(Value value, String name) {
        String gone = value.destroyed ? "has been destroyed" : value.memory != null ? value.memory.whyGone() : null;
        if (gone != null || value.isMovable()) {
            throw new IllegalArgumentException(name + " " + (gone != null ? gone : "points to Java's heap"));
        }
        return value.address();
    }

    /** The bytes that it is known to have, or the largest long. */
    public static long remaining(Value value) {
        return value.remaining();
    }

    public static void keep(Value value, Object needed) {
        value.kept = new Object[] {value.kept, needed};
    }

    public static <T extends Value> T overArray(T pointer, Object array, int length, int elementBytes) {
        pointer.memory = new HeapArray(array, elementBytes, 0, (long) length * elementBytes, null);
        return pointer;
    }

    public static <T extends Value> T overBuffer(T pointer, Buffer buffer, boolean atPosition) {
        if (buffer == null || !(buffer.isDirect() || buffer.hasArray())) {
            throw new IllegalArgumentException(
                    "buffer is " + (buffer == null ? "null" : "not direct and has no array"));
        }
        int size = elementBytes(buffer);
        long first = atPosition && !buffer.isDirect() ? (long) size * buffer.arrayOffset() : 0;
        long end = first + (long) size * (atPosition || buffer.isDirect() ? buffer.capacity() : length(buffer));
        pointer.memory = buffer.isDirect()
                ? new Memory.Direct(buffer, end)
                : new HeapArray(buffer.array(), size, first, end, buffer instanceof ByteBuffer bytes ? bytes : null);
        pointer.offset = atPosition ? first + (long) size * buffer.position() : 0;
        return pointer;
    }

    public static <T extends Value> T overList(T pointer, Value[] entries) {
        if (entries == null) {
            throw new IllegalArgumentException("pointers is null");
        }
        pointer.memory = new Memory.Addresses(entries);
        return pointer;
    }

    /** {@code start} and {@code end} are in bytes from the address. */
    public static <T extends Value> T overDeviceArray(
            T pointer, DeviceArray array, long address, long start, long end) {
        pointer.base = address;
        pointer.memory = new Memory.Borrowed(array, start, end);
        return pointer;
    }

    public static void allocated(Value pointer, long bytes) {
        pointer.memory = new Memory.Allocation(bytes);
    }

    public static void freed(Value pointer) {
        if (pointer != null && pointer.memory instanceof Memory.Allocation allocation) {
            allocation.freed = true;
        }
    }

    public static ByteBuffer view(Value pointer) {
        return pointer.memory == null ? null : view(pointer, 0, pointer.memory.viewable());
    }

    public static ByteBuffer view(Value pointer, long from, long bytes) {
        Memory memory = pointer.memory;
        if (memory == null || memory.viewable() < 0) {
            return null;
        }
        // A view of a buffer checks its arena itself.
        if (!(memory instanceof Memory.Direct) && memory.whyGone() != null) {
            throw new IllegalStateException("the memory " + memory.whyGone());
        }
        int length = Math.toIntExact(bytes);
        if (!(memory instanceof Memory.Allocation)) {
            from = Math.toIntExact(from);
        }
        if (from < 0 || length < 0 || from > memory.viewable() - length) {
            throw new IllegalArgumentException(
                    bytes + " bytes from " + from + " are not inside the memory's " + memory.viewable());
        }
        return memory.view(pointer.base, from, length).order(ByteOrder.nativeOrder());
    }

    /** A view of host memory that a library owns. */
    public static ByteBuffer foreign(Value pointer, int bytes) {
        return Natives.view(pointer.address(), bytes).order(ByteOrder.nativeOrder());
    }

    private static int length(Buffer buffer) {
        return Array.getLength(buffer.array());
    }

    private static int elementBytes(Buffer buffer) {
        if (buffer instanceof IntBuffer || buffer instanceof FloatBuffer) {
            return 4;
        }
        return buffer instanceof ByteBuffer ? 1 : buffer instanceof ShortBuffer || buffer instanceof CharBuffer ? 2 : 8;
    }
}
