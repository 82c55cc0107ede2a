package culvert;

import static culvert.Calls.check;

import culvert.flat.RuntimeApi;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A point in a stream. It happens when the work queued before it is done. */
public final class DeviceEvent extends DeviceResource {
    DeviceEvent(long handle, DeviceContext owner) {
        super(handle, owner);
    }

    /** Whether it has happened. */
    public boolean isDone() {
        boolean[] done = new boolean[1];
        check(RuntimeApi.eventIsDone(handle, done), this, null);
        return done[0];
    }

    /** Waits until it has happened. */
    public void synchronize() {
        Waits.runSparingCarrier(() -> check(RuntimeApi.eventSynchronize(handle), this, null));
    }

    /** Completes once it has happened. No thread waits meanwhile. */
    public CompletableFuture<Void> completion() {
        return Futures.of(callback -> RuntimeApi.eventOnCompletion(handle, callback), () -> null);
    }

    /** Waits for both events, and gives the device's time between them. */
    public Duration elapsedSince(DeviceEvent start) {
        double seconds =
                Waits.sparingCarrier(() -> Calls.real(out -> RuntimeApi.eventElapsed(start.handle, handle, out)));
        return Duration.ofNanos(Math.round(1e9 * seconds));
    }
}
