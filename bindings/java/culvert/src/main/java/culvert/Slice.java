package culvert;

/**
 * A part of one axis, for {@link DeviceArray#get}. A negative position counts from the end, and one outside the array
 * is refused. NumPy's {@code u[1:-1, ::2]} is {@code u.get(Slice.of(1, -1), Slice.all().step(2))}.
 */
public final class Slice {
    private static final long OPEN = Long.MIN_VALUE;

    private final long start;
    private final long stop;
    private final long step;

    private Slice(long start, long stop, long step) {
        this.start = start;
        this.stop = stop;
        this.step = step;
    }

    /** The whole axis. */
    public static Slice all() {
        return of(OPEN, OPEN);
    }

    /** From {@code start} up to but not including {@code stop}. */
    public static Slice of(long start, long stop) {
        return new Slice(start, stop, 1);
    }

    /** From {@code start} to the end. */
    public static Slice from(long start) {
        return of(start, OPEN);
    }

    /** From the beginning up to but not including {@code stop}. */
    public static Slice to(long stop) {
        return of(OPEN, stop);
    }

    /** One position. The view lacks the axis. */
    public static Slice at(long index) {
        return new Slice(index, OPEN, 0);
    }

    /** The same bounds in steps. A negative step walks backwards. */
    public Slice step(long length) {
        if (length == 0 || step == 0) {
            throw new IllegalArgumentException(length == 0 ? "the step is 0" : "one position has no step");
        }
        return new Slice(start, stop, length);
    }

    /** Spells it as NumPy does. */
    @Override
    public String toString() {
        return step == 0 ? bound(start) : bound(start) + ":" + bound(stop) + (step == 1 ? "" : ":" + step);
    }

    static long[] ranges(Slice[] slices) {
        long[] ranges = new long[3 * slices.length];
        for (int i = 0; i < slices.length; i++) {
            ranges[3 * i] = slices[i].start;
            ranges[3 * i + 1] = slices[i].stop;
            ranges[3 * i + 2] = slices[i].step;
        }
        return ranges;
    }

    private static String bound(long position) {
        return position == OPEN ? "" : Long.toString(position);
    }
}
