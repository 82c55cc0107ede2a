package programs;

/** The programs here are written as JCuda's users write theirs, so they use no test framework. */
final class Expect {
    private Expect() {}

    static void that(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError(what);
        }
    }

    static void near(double expected, double actual, double tolerance, String what) {
        that(Math.abs(expected - actual) <= tolerance, what + " is " + actual + ", not " + expected);
    }
}
