package jcuda.internal;

/** The state of a handle or a pointer. */
public abstract class Value {
    long base;
    long offset;

    /** The memory that a pointer leads to, where more is known of it than its address. */
    Memory memory;

    boolean destroyed;

    /** Whatever must live as long as the handle does. */
    Object kept;

    protected Value() {}

    protected Value(long base) {
        this.base = base;
    }

    protected Value(Value other, long byteOffset) {
        base = other.base;
        offset = other.offset + byteOffset;
        memory = other.memory;
        destroyed = other.destroyed;
    }

    final void set(long address) {
        base = address;
        offset = 0;
        memory = null;
        destroyed = false;
    }

    /** The bytes from here to the end of the memory. It is negative if this lies outside it. */
    final long remaining() {
        return memory == null ? Long.MAX_VALUE : offset < memory.start() ? -1 : memory.end() - offset;
    }

    /** Whether it has no address outside a call. */
    final boolean isMovable() {
        return memory instanceof HeapArray || memory instanceof Memory.Addresses;
    }

    /** Not for one that is movable. */
    final long address() {
        return (memory instanceof Memory.Direct direct ? direct.address() : base) + offset;
    }
}
