package culvert;

import culvert.flat.RuntimeApi;
import java.lang.ref.Cleaner;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Closes the objects that a program forgets. */
final class Reaper {
    private static final Cleaner CLEANER = Cleaner.create();

    private Reaper() {}

    static Cleaner.Cleanable register(Object owner, long handle) {
        return CLEANER.register(owner, () -> RuntimeApi.discard(handle));
    }

    /**
     * Collects garbage and waits for the cleaner to deal with it. The cleaner keeps no order, so one sentinel proves
     * little; a second, from a later collection, is queued only once the first collection's objects all are.
     */
    static void collect() {
        for (int round = 0; round < 2; round++) {
            CountDownLatch cleaned = new CountDownLatch(1);
            CLEANER.register(new Object(), cleaned::countDown);
            System.gc();
            try {
                if (!cleaned.await(1, TimeUnit.SECONDS)) {
                    return;
                }
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                return;
            }
        }
    }
}
