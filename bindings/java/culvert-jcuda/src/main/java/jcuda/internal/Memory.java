package jcuda.internal;

import culvert.DeviceArray;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import jcuda.CudaException;

/** What a pointer leads to. The pointer's offset must stay between its start and its end. */
sealed interface Memory permits HeapArray, Memory.Direct, Memory.Addresses, Memory.Allocation, Memory.Borrowed {
    default long start() {
        return 0;
    }

    long end();

    /** Why it can no longer be used, or null. */
    default String whyGone() {
        return null;
    }

    /** The bytes that {@code getByteBuffer} can show, or -1. */
    default long viewable() {
        return -1;
    }

    default ByteBuffer view(long base, long from, int bytes) {
        throw new IllegalStateException("it has no view");
    }

    /** A direct buffer. Its address is asked for on first use, so that making a pointer loads nothing. */
    final class Direct implements Memory {
        final Buffer buffer;
        private final long end;
        private long address;
        private boolean hasNoArena;

        Direct(Buffer buffer, long end) {
            this.buffer = buffer;
            this.end = end;
        }

        long address() {
            if (address == 0) {
                address = Natives.address(buffer);
            }
            return address;
        }

        /** Keeps its arena open, if it has one, and adds the hold to a list. Returns why it cannot, or null. */
        String hold(List<Object> holds) {
            if (hasNoArena) {
                return null;
            }
            Object hold;
            try {
                hold = Natives.hold(buffer);
            } catch (CudaException missing) {
                throw missing;
            } catch (RuntimeException refusal) {
                return "points to a buffer whose arena is closed or is another thread's: " + refusal.getMessage();
            }
            hasNoArena = hold == null;
            if (hold != null) {
                holds.add(hold);
            }
            return null;
        }

        @Override
        public String whyGone() {
            List<Object> holds = new ArrayList<>();
            String reason = hold(holds);
            holds.forEach(Natives::release);
            return reason;
        }

        @Override
        public long end() {
            return end;
        }

        @Override
        public long viewable() {
            return buffer instanceof ByteBuffer ? end : -1;
        }

        @Override
        public ByteBuffer view(long base, long from, int bytes) {
            return ((ByteBuffer) buffer).duplicate().clear().slice((int) from, bytes);
        }
    }

    /** A list of pointers or handles. */
    final class Addresses implements Memory {
        final Value[] entries;

        Addresses(Value[] entries) {
            this.entries = entries;
        }

        @Override
        public long end() {
            return (long) Long.BYTES * entries.length;
        }
    }

    /** Memory of CUDA's that the host can touch. The copies of a pointer share it, so all of them see it freed. */
    final class Allocation implements Memory {
        private final long end;
        volatile boolean freed;

        Allocation(long end) {
            this.end = end;
        }

        @Override
        public long end() {
            return end;
        }

        @Override
        public String whyGone() {
            return freed ? "has been freed" : null;
        }

        @Override
        public long viewable() {
            return end;
        }

        @Override
        public ByteBuffer view(long base, long from, int bytes) {
            return Natives.view(base + from, bytes);
        }
    }

    /** An array of Culvert's, which stays reachable through the pointer. */
    record Borrowed(DeviceArray array, long start, long end) implements Memory {
        @Override
        public String whyGone() {
            return array.isOpen() ? null : "points into a closed array";
        }
    }
}
