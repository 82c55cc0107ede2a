package culvert;

import java.util.Optional;

/** A parameter of a kernel. */
public final class KernelParameter {
    private final ParameterKind kind;
    private final Optional<ElementType> type;
    private final long bytes;
    private final boolean isReadOnly;

    KernelParameter(ParameterKind kind, Optional<ElementType> type, long bytes, boolean isReadOnly) {
        this.kind = kind;
        this.type = type;
        this.bytes = bytes;
        this.isReadOnly = isReadOnly;
    }

    /** What it takes. */
    public ParameterKind kind() {
        return kind;
    }

    /** The type of its elements, or of those that it points to, which {@code void} and a struct lack. */
    public Optional<ElementType> type() {
        return type;
    }

    /** The size of what is passed by value, and 0 for any pointer. */
    public long bytes() {
        return bytes;
    }

    /** Whether it is a pointer whose array a launch only reads. */
    public boolean isReadOnly() {
        return isReadOnly;
    }

    @Override
    public String toString() {
        return "KernelParameter[kind=" + kind + ", type=" + type + ", bytes=" + bytes + ", isReadOnly=" + isReadOnly
                + "]";
    }
}
