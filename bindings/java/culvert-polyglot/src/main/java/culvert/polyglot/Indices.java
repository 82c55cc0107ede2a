package culvert.polyglot;

import java.util.regex.Pattern;

/**
 * Checks an array's indices. JavaScript makes a member's name of one such as -1, 0.5 or 2³², and would let it pass
 * unseen, as it would Truffle's own exception for a wrong index.
 */
final class Indices {
    private static final Pattern LARGE = Pattern.compile("\\d{10,18}");
    private static final Pattern NAME = Pattern.compile("\\d{10,}|-\\d.*|\\d+[.e].*|NaN|-?Infinity|undefined|null");

    private Indices() {}

    static void require(long index, long size) {
        if (index < 0 || index >= size) {
            throw wrong(index, size);
        }
    }

    /** Whether a member's name stands for an index, right or wrong. */
    static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    static boolean isNameInside(String name, long size) {
        return LARGE.matcher(name).matches() && Long.parseLong(name) < size;
    }

    static long named(String name, long size) {
        if (!isNameInside(name, size)) {
            throw wrong(name, size);
        }
        return Long.parseLong(name);
    }

    private static GuestException wrong(Object index, long size) {
        return new GuestException("the index is " + index + " but the array has " + size + " elements");
    }
}
