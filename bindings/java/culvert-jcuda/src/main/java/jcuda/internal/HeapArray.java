package jcuda.internal;

import java.nio.ByteBuffer;

/** A primitive array, or the part of one that is behind a buffer. */
final class HeapArray implements Memory {
    final Object array;
    final int elementBytes;
    private final long start;
    private final long end;
    private final ByteBuffer buffer;

    HeapArray(Object array, int elementBytes, long start, long end, ByteBuffer buffer) {
        this.array = array;
        this.elementBytes = elementBytes;
        this.start = start;
        this.end = end;
        this.buffer = buffer;
    }

    @Override
    public long start() {
        return start;
    }

    @Override
    public long end() {
        return end;
    }

    @Override
    public long viewable() {
        return buffer != null ? buffer.capacity() : -1;
    }

    @Override
    public ByteBuffer view(long base, long from, int bytes) {
        return buffer.duplicate().clear().slice((int) from, bytes);
    }

    /** Copies an element of any primitive array to native memory. */
    static void load(Object array, int index, ByteBuffer to, int at) {
        if (array instanceof float[] values) {
            to.putFloat(at, values[index]);
        } else if (array instanceof double[] values) {
            to.putDouble(at, values[index]);
        } else if (array instanceof int[] values) {
            to.putInt(at, values[index]);
        } else if (array instanceof long[] values) {
            to.putLong(at, values[index]);
        } else if (array instanceof byte[] values) {
            to.put(at, values[index]);
        } else if (array instanceof short[] values) {
            to.putShort(at, values[index]);
        } else {
            to.putChar(at, ((char[]) array)[index]);
        }
    }

    /** Copies one back. */
    static void store(ByteBuffer from, int at, Object array, int index) {
        if (array instanceof float[] values) {
            values[index] = from.getFloat(at);
        } else if (array instanceof double[] values) {
            values[index] = from.getDouble(at);
        } else if (array instanceof int[] values) {
            values[index] = from.getInt(at);
        } else if (array instanceof long[] values) {
            values[index] = from.getLong(at);
        } else if (array instanceof byte[] values) {
            values[index] = from.get(at);
        } else if (array instanceof short[] values) {
            values[index] = from.getShort(at);
        } else {
            ((char[]) array)[index] = from.getChar(at);
        }
    }

    static int elementBytes(Object array) {
        if (array instanceof int[] || array instanceof float[]) {
            return 4;
        }
        return array instanceof long[] || array instanceof double[] ? 8 : array instanceof byte[] ? 1 : 2;
    }
}
