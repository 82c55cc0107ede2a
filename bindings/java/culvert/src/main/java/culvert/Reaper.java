package culvert;

import culvert.flat.RuntimeApi;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Closes the objects that a program forgets. */
final class Reaper {
    private static final Cleaner CLEANER = Cleaner.create();
    private static final ReentrantLock COLLECTING = new ReentrantLock();

    /** Small enough for any collector to put among the young objects. */
    private static final int LITTER_BYTES = 1 << 16;

    /** Written so that the compiler cannot drop the allocation. */
    @SuppressWarnings("UnusedVariable")
    private static volatile Object litter;

    private Reaper() {}

    static Cleaner.Cleanable register(Object owner, long handle) {
        return CLEANER.register(owner, () -> RuntimeApi.discard(handle));
    }

    /** The collector cannot see native memory, so Culvert says when that calls for it. Other threads wait here. */
    static void collectIfDue(long made) {
        if (!RuntimeApi.collectionDue(made)) {
            return;
        }
        COLLECTING.lock();
        try {
            if (RuntimeApi.collectionDue(0)) {
                collect();
                Runtime runtime = Runtime.getRuntime();
                RuntimeApi.collectionDone(runtime.totalMemory() - runtime.freeMemory());
            }
        } finally {
            COLLECTING.unlock();
        }
    }

    /**
     * Collects garbage and waits for the cleaner to deal with it. The cleaner keeps no order, so one sentinel proves
     * little; a second, from a later collection, is queued only once the first collection's objects all are.
     */
    static void collect() {
        for (int round = 0; round < 2; round++) {
            CountDownLatch cleaned = new CountDownLatch(1);
            CLEANER.register(new Object(), cleaned::countDown);
            startCollection();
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

    /** A JVM may be told to ignore System.gc(). Making garbage then brings on a collection of the young objects. */
    private static void startCollection() {
        WeakReference<Object> witness = new WeakReference<>(new Object());
        System.gc();
        long most = Runtime.getRuntime().freeMemory();
        for (long made = 0; made < most && !witness.refersTo(null); made += LITTER_BYTES) {
            litter = new byte[LITTER_BYTES];
        }
        litter = null;
    }
}
