package culvert.polyglot;

import culvert.DeviceArray;
import culvert.ErrorStatus;
import culvert.HostLease;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Memory that a script made, with the ticket of the last work on it. */
final class Allocation {
    private final Lane lane;
    private final DeviceArray array;
    private final AtomicLong lastUse = new AtomicLong();
    private final AtomicBoolean freed = new AtomicBoolean();

    /** Null for memory that is reached only by its address. */
    private final HostLease lease;

    /** The array has one axis. */
    Allocation(Lane lane, DeviceArray array, HostLease lease) {
        this.lane = lane;
        this.array = array;
        this.lease = lease;
    }

    Lane lane() {
        return lane;
    }

    boolean isOfAnArray() {
        return lease != null;
    }

    /** All of it, in the order of memory. */
    DeviceArray array() {
        requireAlive();
        return array;
    }

    /** Its memory, once the work on it is done. */
    HostLease idle() {
        requireAlive();
        lane.await(lastUse.get());
        return lease;
    }

    /** Notes that work on it has just been queued. */
    void used() {
        lastUse.accumulateAndGet(lane.ticket(), Math::max);
    }

    boolean isFreed() {
        return freed.get();
    }

    void free() {
        if (freed.getAndSet(true)) {
            throw freedError();
        }
        array.close();
        if (lease != null) {
            lease.close();
        }
    }

    void requireAlive() {
        if (isFreed()) {
            throw freedError();
        }
    }

    private GuestException freedError() {
        return new GuestException(
                (isOfAnArray() ? "the array" : "the memory") + " has been freed", ErrorStatus.INVALID_HANDLE);
    }
}
