package jcuda.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The native memory of one call: the result, a word for each argument, and whatever those point to. It may move as it
 * grows, so a place in it is an offset, and pointers within it become addresses only just before the call.
 */
public abstract class Frame {
    /** Stands in a word for the address that an array had while it was pinned. jni.cpp has the same value. */
    static final long PINNED = -2;

    private static final int RESULT_BYTES = 32;
    private static final int USUAL_BYTES = 8 << 10;
    private static final int KEPT_BYTES = 1 << 20;
    private static final int MOST_BYTES = 1 << 30;

    /** That of CUtensorMap, the strictest. */
    private static final int ALIGNMENT = 128;

    ByteBuffer bytes;
    private long address;
    private int used;
    private int[] links = new int[32];
    private int linked;
    private long sealedAt;
    private int sealedBytes;

    Frame() {}

    public final void putByte(int at, byte value) {
        bytes.put(at, value);
    }

    public final void putShort(int at, short value) {
        bytes.putShort(at, value);
    }

    public final void putInt(int at, int value) {
        bytes.putInt(at, value);
    }

    public final void putLong(int at, long value) {
        bytes.putLong(at, value);
    }

    public final void putFloat(int at, float value) {
        bytes.putFloat(at, value);
    }

    public final void putDouble(int at, double value) {
        bytes.putDouble(at, value);
    }

    public final byte getByte(int at) {
        return bytes.get(at);
    }

    public final short getShort(int at) {
        return bytes.getShort(at);
    }

    public final int getInt(int at) {
        return bytes.getInt(at);
    }

    public final long getLong(int at) {
        return bytes.getLong(at);
    }

    public final float getFloat(int at) {
        return bytes.getFloat(at);
    }

    public final double getDouble(int at) {
        return bytes.getDouble(at);
    }

    /** Starts writing the members of a union that has no tag to say which is in use. */
    public final Overlay union(int at, int size) {
        return new Overlay(at, size);
    }

    /** Writes each member in turn over the same bytes, and keeps the bytes that any of them changed. */
    public final class Overlay {
        private final int at;
        private final byte[] before;
        private final byte[] merged;

        private Overlay(int at, int size) {
            this.at = at;
            before = copy(at, size);
            merged = before.clone();
        }

        public void next() {
            for (int i = 0; i < before.length; i++) {
                if (getByte(at + i) != before[i]) {
                    merged[i] = getByte(at + i);
                }
            }
            bytes.put(at, before);
        }

        public void end() {
            next();
            bytes.put(at, merged);
        }
    }

    final void open(int arguments) {
        used = 0;
        linked = 0;
        sealedBytes = 0;
        if (bytes == null) {
            move(USUAL_BYTES);
        }
        used = RESULT_BYTES + Long.BYTES * arguments;
    }

    /** Lets go of memory that one large call needed. */
    final void shrink() {
        if (bytes.capacity() > KEPT_BYTES) {
            bytes = null;
        }
    }

    /** Room that is all zeros, with some to spare behind it. */
    final int reserve(long size, int alignment) {
        int at = (used + alignment - 1) & -alignment;
        if (size > MOST_BYTES - at - 16) {
            throw new IllegalArgumentException("the arguments take more than " + MOST_BYTES + " bytes");
        }
        int end = (at + (int) size + 15) & -8;
        if (end > bytes.capacity()) {
            move(Math.max(end, Math.min(2 * used, MOST_BYTES)));
        }
        for (int word = at & -8; word < end; word += Long.BYTES) {
            bytes.putLong(word, 0);
        }
        used = end;
        return at;
    }

    /** Makes the word at {@code at} point to {@code target}. */
    final void link(int at, int target) {
        if (linked == links.length) {
            links = Arrays.copyOf(links, 2 * linked);
        }
        links[linked++] = at;
        links[linked++] = target;
    }

    /** Turns the links into addresses, and gives the frame's own. */
    final long seal() {
        for (int i = 0; i < linked; i += 2) {
            bytes.putLong(links[i], address + links[i + 1]);
        }
        sealedAt = address;
        sealedBytes = used;
        return address;
    }

    /** Whether a word is an address that lasted only as long as the call. */
    final boolean isTemporary(long word) {
        return word == PINNED || (word >= sealedAt && word <= sealedAt + sealedBytes);
    }

    /** Gives the place of some memory in the frame, which it copies there if it lies elsewhere. */
    final int fetch(long from, long size, int alignment) {
        if (isTemporary(from)) {
            return (int) (from - sealedAt);
        }
        int at = reserve(size, alignment);
        bytes.put(at, Natives.view(from, (int) size), 0, (int) size);
        return at;
    }

    final byte[] copy(int at, int size) {
        byte[] copy = new byte[size];
        bytes.get(at, copy);
        return copy;
    }

    private void move(int capacity) {
        ByteBuffer larger = ByteBuffer.allocateDirect(capacity + 2 * ALIGNMENT)
                .alignedSlice(ALIGNMENT)
                .order(ByteOrder.nativeOrder());
        if (bytes != null) {
            larger.put(0, bytes, 0, used);
        }
        bytes = larger;
        address = Natives.address(larger);
    }
}
