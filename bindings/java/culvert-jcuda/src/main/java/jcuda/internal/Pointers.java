package jcuda.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The pointers of one call that lead into Java's heap. A short stretch of an array is copied into the frame, which is
 * quicker than pinning it and never holds up the garbage collector. A long one is pinned for the call.
 */
final class Pointers {
    private static final int LONGEST_COPY = 1024;

    private final Frame frame;
    private final List<Runnable> writeBacks = new ArrayList<>();
    private Object[] pinned = new Object[4];
    private long[] pins = new long[12];
    private int pinCount;
    private boolean used;

    Pointers(Frame frame) {
        this.frame = frame;
    }

    /** Whether the call was given any memory that lasts only until it returns. */
    boolean any() {
        return used;
    }

    boolean anyPinned() {
        return pinCount > 0;
    }

    /** Points the word at {@code at} to {@code bytes} bytes of an array. */
    void array(int at, HeapArray memory, long offset, long bytes, boolean written) {
        used = true;
        if (bytes > LONGEST_COPY) {
            pin(at, memory.array, offset, written);
            return;
        }
        int size = memory.elementBytes;
        int shift = Integer.numberOfTrailingZeros(size);
        int first = (int) (offset >> shift);
        int count = (int) ((offset + bytes + size - 1) >> shift) - first;
        int copy = frame.reserve((long) count * size + 8, 16);
        for (int i = 0; i < count; i++) {
            HeapArray.load(memory.array, first + i, frame.bytes, copy + i * size);
        }
        frame.link(at, copy + (int) (offset & (size - 1)));
        if (written) {
            byte[] before = frame.copy(copy, count * size);
            writeBacks.add(() -> writeBack(memory, first, copy, before));
        }
    }

    /** Runs after the call, for a list whose entries it may change. */
    void afterwards(Runnable writeBack) {
        used = true;
        if (writeBack != null) {
            writeBacks.add(writeBack);
        }
    }

    void call(int thunk, long function, boolean wait, long stream) {
        if (pinCount > 0 || wait) {
            Natives.callPinned(thunk, function, frame.seal(), pinned, pins, pinCount, wait, stream);
        } else {
            Natives.call(thunk, function, frame.seal());
        }
        for (int i = 0; i < writeBacks.size(); i++) {
            writeBacks.get(i).run();
        }
    }

    void clear() {
        if (used) {
            writeBacks.clear();
            Arrays.fill(pinned, 0, pinCount, null);
            pinCount = 0;
            used = false;
        }
    }

    /** Only what the call changed is written, because other threads may be writing the rest of the array. */
    private void writeBack(HeapArray memory, int first, int copy, byte[] before) {
        int size = memory.elementBytes;
        for (int i = 0; i < before.length; i++) {
            if (frame.getByte(copy + i) != before[i]) {
                int element = i / size;
                HeapArray.store(frame.bytes, copy + element * size, memory.array, first + element);
                i = (element + 1) * size - 1;
            }
        }
    }

    private void pin(int at, Object array, long offset, boolean written) {
        if (pinCount == pinned.length) {
            pinned = Arrays.copyOf(pinned, 2 * pinCount);
            pins = Arrays.copyOf(pins, 6 * pinCount);
        }
        pins[3 * pinCount] = at;
        pins[3 * pinCount + 1] = offset;
        pins[3 * pinCount + 2] = written ? 1 : 0;
        pinned[pinCount++] = array;
    }
}
