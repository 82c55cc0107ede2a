package culvert;

import static culvert.Calls.check;

import culvert.flat.RuntimeApi;
import java.lang.ref.WeakReference;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Follows a context's long work from another thread, and can stop it. {@link DeviceContext#watch()} opens one. */
public final class DeviceWatch extends DeviceResource {
    private static final long NANOSECONDS_BETWEEN_REPORTS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Object reporting = new Object();

    DeviceWatch(long handle, DeviceContext owner) {
        super(handle, owner);
    }

    /** What the work is doing now. It never waits. */
    public WorkProgress progress() {
        int[] stage = new int[1];
        double fraction = Calls.real(out -> RuntimeApi.watchRead(handle, stage, out));
        return new WorkProgress(WorkStage.of(stage[0]), fraction);
    }

    /**
     * Stops the work under way, and any that starts until this is closed. Each such call throws with the status
     * {@link ErrorStatus#CANCELLED}, and leaves every object as it was.
     */
    public void cancel() {
        check(RuntimeApi.watchCancel(handle), this, null);
    }

    /** The thread lets go of the watch between its reports, so that a forgotten one is still collected. */
    static void follow(WeakReference<DeviceWatch> followed, Consumer<WorkProgress> listener) {
        Thread thread = new Thread(
                () -> {
                    do {
                        LockSupport.parkNanos(NANOSECONDS_BETWEEN_REPORTS);
                    } while (report(followed.get(), listener));
                },
                "culvert-watch");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    void release() {
        synchronized (reporting) {
            super.release();
        }
    }

    private static boolean report(DeviceWatch watch, Consumer<WorkProgress> listener) {
        if (watch == null) {
            return false;
        }
        synchronized (watch.reporting) {
            WorkProgress now;
            try {
                now = watch.progress();
            } catch (CulvertException closed) {
                return false;
            }
            if (now.stage() != WorkStage.IDLE) {
                listener.accept(now);
            }
            return true;
        }
    }
}
