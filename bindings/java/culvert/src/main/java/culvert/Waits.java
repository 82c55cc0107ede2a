package culvert;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * A virtual thread holds its carrier all through a native call. So a call that would wait is made on a platform thread,
 * while the virtual one parks.
 */
final class Waits<T> implements Runnable {
    /** It is null before Java 21. */
    private static final MethodHandle IS_VIRTUAL = findIsVirtual();

    private static final Semaphore PLATFORM_THREADS = new Semaphore(256);

    /** A recording belongs to its thread. */
    private static final ThreadLocal<Boolean> IS_RECORDING = new ThreadLocal<>();

    private final Supplier<T> call;
    private final String callSite = CallSites.here();
    private final CompletableFuture<T> outcome = new CompletableFuture<>();

    // This object's lock guards these.
    private Thread runner;
    private boolean isInterrupted;

    private Waits(Supplier<T> call) {
        this.call = call;
    }

    /** Whether a call that may take long on any device should be made {@link #aside}. */
    static boolean holdCarrier() {
        try {
            return IS_VIRTUAL != null
                    && (boolean) IS_VIRTUAL.invokeExact(Thread.currentThread())
                    && IS_RECORDING.get() == null;
        } catch (Throwable impossible) {
            throw LambdaFailures.unchecked(impossible);
        }
    }

    /** The same for a call that only waits for queued work, of which the CPU has none. */
    static boolean holdCarrier(StreamLambdas on) {
        return holdCarrier() && !on.isOnHost();
    }

    /** Makes a call on a platform thread, which gets this thread's interrupts. */
    static <T> T aside(Supplier<T> call) {
        PLATFORM_THREADS.acquireUninterruptibly();
        try {
            Waits<T> wait = new Waits<>(call);
            HelperThreads.POOL.execute(wait);
            return wait.await();
        } finally {
            PLATFORM_THREADS.release();
        }
    }

    static void runAside(Runnable call) {
        aside(() -> {
            call.run();
            return null;
        });
    }

    /** Makes a call that may take long, on whichever thread suits. */
    static <T> T sparingCarrier(Supplier<T> call) {
        return holdCarrier() ? aside(call) : call.get();
    }

    static void runSparingCarrier(Runnable call) {
        if (holdCarrier()) {
            runAside(call);
        } else {
            call.run();
        }
    }

    static void whileRecording(Runnable work) {
        Boolean outer = IS_RECORDING.get();
        IS_RECORDING.set(true);
        try {
            work.run();
        } finally {
            IS_RECORDING.set(outer);
        }
    }

    @Override
    public void run() {
        runOn(Thread.currentThread());
        CallSites.lend(callSite);
        try {
            outcome.complete(call.get());
        } catch (Throwable failure) {
            outcome.completeExceptionally(failure);
        } finally {
            CallSites.lend(null);
            runOn(null);
        }
    }

    private synchronized void runOn(Thread thread) {
        runner = thread;
        if (thread != null && isInterrupted) {
            thread.interrupt();
        }
    }

    private synchronized void interrupt() {
        isInterrupted = true;
        runOn(runner);
    }

    private T await() {
        boolean wasInterrupted = false;
        try {
            while (true) {
                try {
                    return outcome.get();
                } catch (InterruptedException interrupted) {
                    wasInterrupted = true;
                    interrupt();
                } catch (ExecutionException failed) {
                    throw LambdaFailures.unchecked(failed.getCause().fillInStackTrace());
                }
            }
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static MethodHandle findIsVirtual() {
        try {
            return MethodHandles.publicLookup()
                    .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
        } catch (ReflectiveOperationException older) {
            return null;
        }
    }
}
