package culvert.polyglot;

import culvert.CulvertException;
import culvert.Device;
import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceLostException;
import culvert.HostLease;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A session's use of one device: a context with one stream, and a count of the work queued on it. The count tells, with
 * no call into the driver, whether the work on an array is known to be done.
 */
final class Lane implements AutoCloseable {
    private final Device device;
    private final AtomicLong queued = new AtomicLong();
    private final AtomicLong finished = new AtomicLong();

    /** Closing the context does not end a lease. One that a script forgets is left to the garbage collector. */
    private final Set<HostLease> leases = Collections.newSetFromMap(new WeakHashMap<>());

    private DeviceContext context;

    /** On some systems the host must keep off all managed memory while any kernel runs. */
    private volatile boolean waitsForAllWork;

    Lane(Device device) {
        this.device = device;
    }

    static boolean isCuda(Device device) {
        return device.backend().equals("cuda");
    }

    Device device() {
        return device;
    }

    synchronized DeviceContext context() {
        if (context == null) {
            waitsForAllWork = DeviceProperties.attribute(device, DeviceProperties.CONCURRENT_MANAGED_ACCESS) == 0;
            context = DeviceContext.open(device);
        }
        return context;
    }

    HostLease lease(DeviceArray array) {
        HostLease lease = array.lease();
        synchronized (this) {
            leases.add(lease);
        }
        return lease;
    }

    /** A ticket for the work that has been queued so far. */
    long ticket() {
        return queued.incrementAndGet();
    }

    /** Waits until the host may touch memory whose last work has this ticket. */
    void await(long ticket) {
        if ((waitsForAllWork ? queued.get() : ticket) > finished.get()) {
            synchronize();
        }
    }

    void awaitAll() {
        if (queued.get() > finished.get()) {
            synchronize();
        }
    }

    void synchronize() {
        long ticket = queued.get();
        try {
            context().synchronize();
        } catch (DeviceLostException lost) {
            // No array's memory can be trusted now, so every access is made to meet this error.
            finished.set(-1);
            throw lost;
        }
        finished.accumulateAndGet(ticket, Math::max);
    }

    @Override
    public synchronized void close() {
        if (context == null) {
            return;
        }
        leases.forEach(HostLease::close);
        context.close();
        try {
            device.trimPool();
        } catch (CulvertException failure) {
            // The memory is back in the pool, and the polyglot context must close even if the device is lost.
        }
    }
}
