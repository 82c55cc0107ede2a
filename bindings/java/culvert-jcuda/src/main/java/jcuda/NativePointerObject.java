package jcuda;

import jcuda.internal.Value;
import jcuda.internal.Values;

/** A handle or a pointer. The caller makes an empty one, and a call fills it. */
@SuppressWarnings("exports")
public abstract class NativePointerObject extends Value {
    /** A null one. */
    protected NativePointerObject() {}

    /** One with a known value. */
    protected NativePointerObject(long nativePointer) {
        super(nativePointer);
    }

    /** A copy. */
    protected NativePointerObject(NativePointerObject other) {
        super(other, 0);
    }

    NativePointerObject(NativePointerObject other, long byteOffset) {
        super(other, byteOffset);
    }

    /** Its value, without a pointer's offset. For a pointer to Java's memory it is 0. */
    protected long getNativePointer() {
        return Values.base(this);
    }

    /** Compares the class and the native value alone, as JCuda does: not a pointer's offset, array or buffer. */
    @Override
    @SuppressWarnings("EqualsGetClass")
    public boolean equals(Object other) {
        return other != null && other.getClass() == getClass() && Values.base((Value) other) == Values.base(this);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(Values.base(this));
    }

    @Override
    public String toString() {
        return getClass().getSimpleName() + "[nativePointer=0x" + Long.toHexString(Values.base(this)) + "]";
    }
}
