package culvert;

/**
 * One item's random numbers. Each draw gives what a fill of that kind would have put at the next place in the item's
 * row. A GPU runs this same code, so it keeps to what a lambda may do.
 */
public final class ItemRandom {
    /** As in cpp/random/jobs.hpp, normal values are made from words of their own. */
    private static final int NORMAL_PLANES = 1 << 31;

    private static final long LOW_HALF = 0xffffffffL;

    private final long seed;
    private long next;
    private int left;

    // Philox gives the words of four neighbours at once. These are the latest, of one plane and the next, in pairs.
    private long group = -1;
    private int kind;
    private long high01;
    private long high23;
    private long low01;
    private long low23;

    ItemRandom(long seed, long first, int draws) {
        this.seed = seed;
        next = first;
        left = draws;
    }

    /** Uniform on (0, 1]. */
    public float nextFloat() {
        return floatAt(draw(0, false));
    }

    /** Uniform on (0, 1]. */
    public double nextDouble() {
        return doubleAt(draw(0, true));
    }

    /** Any int. */
    public int nextInt() {
        int lane = draw(0, false);
        return (int) word(high01, high23, lane);
    }

    /** Any long. */
    public long nextLong() {
        return longAt(draw(0, true));
    }

    /** From 0 up to but not including a bound, with no bias. */
    public int nextInt(int bound) {
        if (bound <= 0) {
            throw new IllegalArgumentException("the bound must be positive");
        }
        int lane = draw(0, true);
        long bits = longAt(lane);
        for (int plane = 2;
                bits * bound >= 0
                        && bits * bound < bound
                        && bits * bound < Long.remainderUnsigned(-(long) bound, bound);
                plane += 2) {
            compute(plane, true);
            bits = longAt(lane);
        }
        return (int) (((bits >>> 32) * bound + (((bits & LOW_HALF) * bound) >>> 32)) >>> 32);
    }

    /** Normal, with mean 0 and deviation 1. */
    public double nextGaussian() {
        int lane = draw(NORMAL_PLANES, true);
        double angle = 2 * Math.PI * doubleAt(lane | 1);
        return Math.sqrt(-2 * Math.log(doubleAt(lane & 2))) * (lane % 2 == 0 ? Math.sin(angle) : Math.cos(angle));
    }

    /** The same in single precision, which is quicker. */
    public float nextGaussianFloat() {
        int lane = draw(NORMAL_PLANES, false);
        float angle = (float) (2 * Math.PI) * floatAt(lane | 1);
        float radius = (float) Math.sqrt(-2 * (float) Math.log(floatAt(lane & 2)));
        return radius * (lane % 2 == 0 ? (float) Math.sin(angle) : (float) Math.cos(angle));
    }

    private float floatAt(int lane) {
        return (float) word(high01, high23, lane) * 0x1p-32f + 0x1p-33f;
    }

    private double doubleAt(int lane) {
        return (double) ((longAt(lane) >>> 11) + 1) * 0x1p-53;
    }

    private long longAt(int lane) {
        return word(high01, high23, lane) << 32 | word(low01, low23, lane);
    }

    private static long word(long first, long second, int lane) {
        return (lane < 2 ? first : second) >>> (32 * (lane & 1)) & LOW_HALF;
    }

    /** Moves on by one place, and gives its lane among the words. */
    private int draw(int plane, boolean isLong) {
        if (left-- <= 0) {
            throw new IllegalStateException("the item has used all the draws of its random stream");
        }
        long place = next++;
        if (place >>> 2 != group || kind != (isLong ? plane + 1 : plane)) {
            group = place >>> 2;
            compute(plane, isLong);
        }
        return (int) place & 3;
    }

    private void compute(int plane, boolean isLong) {
        kind = isLong ? plane + 1 : plane;
        if (isLong) {
            philox(plane + 1);
            low01 = high01;
            low23 = high23;
        }
        philox(plane);
    }

    /** As in cpp/random/philox.hpp. */
    private void philox(int plane) {
        int c0 = (int) (group >>> 16);
        int c1 = (int) (group >>> 48);
        int c2 = (int) group & 0xffff;
        int c3 = plane;
        for (int round = 0; round < 10; round++) {
            long first = 0xD2511F53L * (c0 & LOW_HALF);
            long second = 0xCD9E8D57L * (c2 & LOW_HALF);
            c0 = (int) (second >>> 32) ^ c1 ^ ((int) seed + round * 0x9E3779B9);
            c2 = (int) (first >>> 32) ^ c3 ^ ((int) (seed >>> 32) + round * 0xBB67AE85);
            c1 = (int) second;
            c3 = (int) first;
        }
        high01 = (long) c1 << 32 | (c0 & LOW_HALF);
        high23 = (long) c3 << 32 | (c2 & LOW_HALF);
    }
}
