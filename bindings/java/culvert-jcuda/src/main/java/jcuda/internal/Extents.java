package jcuda.internal;

/** How many bytes a copy reaches over. A size that is negative or overflows counts as the largest long. */
public final class Extents {
    private Extents() {}

    /**
     * {@code count} runs of {@code width} elements of {@code size} bytes, which start {@code stride} elements apart.
     */
    public static long of(long count, long stride, long width, long size) {
        return count == 0 || width == 0 ? 0 : times(plus(times(count - 1, stride), width), size);
    }

    /** The same, or -1 if there are gaps between the runs. */
    public static long packed(long count, long stride, long width, long size) {
        return count == 1 || stride == width ? of(count, stride, width, size) : -1;
    }

    static long plus(long a, long b) {
        return (a | b | (a + b)) < 0 ? Long.MAX_VALUE : a + b;
    }

    static long times(long a, long b) {
        return (a | b | (a * b)) < 0 || Math.multiplyHigh(a, b) != 0 ? Long.MAX_VALUE : a * b;
    }
}
