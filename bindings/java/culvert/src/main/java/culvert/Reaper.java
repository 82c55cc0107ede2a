package culvert;

import culvert.flat.RuntimeApi;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Closes the objects that a program forgets. */
final class Reaper {
    private static final Cleaner CLEANER = Cleaner.create();
    private static final ReentrantLock COLLECTING = new ReentrantLock();
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Small enough for any collector to put among the young objects. */
    private static final int LITTER_BYTES = 1 << 16;

    /** Written so that the compiler cannot drop the allocation. */
    @SuppressWarnings("UnusedVariable")
    private static volatile Object litter;

    /** The latest objects of a scope. Dropping them as it closes costs far less than having the collector find them. */
    record Watched(long handle, Cleaner.Cleanable cleanable, Watched earlier, int count) {
        private static final int MOST = 256;

        static Watched after(Watched earlier, long handle, Cleaner.Cleanable cleanable) {
            return earlier == null || earlier.count == MOST
                    ? new Watched(handle, cleanable, null, 1)
                    : new Watched(handle, cleanable, earlier, earlier.count + 1);
        }

        static void dropClosed(Watched latest) {
            for (Watched one = latest; one != null; one = one.earlier) {
                if (!RuntimeApi.isOpen(one.handle)) {
                    one.cleanable.clean();
                }
            }
        }
    }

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
     * Collects garbage and waits for the cleaner to deal with it. A sentinel from a second collection is queued only
     * once the first collection's objects all are. It may still overtake them, since the cleaner takes the newest
     * first.
     */
    static void collect() {
        try {
            Thread cleaner = cleanSentinel() != null ? cleanSentinel() : null;
            if (cleaner != null) {
                awaitIdle(cleaner);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Gives the thread that cleaned an object that this call forgot, or null if none did in time. */
    private static Thread cleanSentinel() throws InterruptedException {
        BlockingQueue<Thread> cleaner = new LinkedBlockingQueue<>();
        CLEANER.register(new Object(), () -> cleaner.add(Thread.currentThread()));
        startCollection();
        return cleaner.poll(PATIENCE_NANOS, TimeUnit.NANOSECONDS);
    }

    /** The cleaner's only timed wait is the one on its empty queue. */
    private static void awaitIdle(Thread cleaner) throws InterruptedException {
        long start = System.nanoTime();
        while (cleaner.getState() != Thread.State.TIMED_WAITING && System.nanoTime() - start < PATIENCE_NANOS) {
            Thread.sleep(1);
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
