package culvert.flat;

import java.util.Arrays;

/**
 * The arguments of a launch or a formula. One that is cleared and filled again allocates nothing. It is for one thread.
 */
public final class ScalarList {
    /** The words of a {@code culvert_scalar}, which are kept as C lays them out. */
    private static final int WORDS_EACH = 5;

    private long[] words = new long[8 * WORDS_EACH];
    private int size;

    /** An empty list. */
    public ScalarList() {}

    /** Adds a scalar at the end. */
    public ScalarList add(Scalar value) {
        return add(value.kind(), value.real(), value.imaginary(), value.bits());
    }

    /** Adds a scalar, given as the components of a {@link Scalar}. */
    public ScalarList add(int kind, double real, double imaginary, long bits) {
        int at = size * WORDS_EACH;
        if (at == words.length) {
            words = Arrays.copyOf(words, 2 * at);
        }
        words[at] = kind;
        words[at + 1] = Double.doubleToRawLongBits(real);
        words[at + 2] = Double.doubleToRawLongBits(imaginary);
        words[at + 3] = bits;
        words[at + 4] = bits;
        size++;
        return this;
    }

    /** Empties it. */
    public void clear() {
        size = 0;
    }

    /** The number of scalars. */
    public int size() {
        return size;
    }

    long[] words() {
        return words;
    }
}
