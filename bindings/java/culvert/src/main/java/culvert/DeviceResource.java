package culvert;

import culvert.flat.RuntimeApi;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;

/** Something that holds native resources. One that is forgotten is closed when it is garbage collected. */
public abstract class DeviceResource implements AutoCloseable {
    final long handle;

    /** Closing the owner would close this too, so the owner stays reachable for as long as this is. */
    volatile DeviceResource owner;

    private final Cleaner.Cleanable cleanable;

    /** A race may lose some of these, and the collector then finds them as it finds any other. */
    private Reaper.Watched owned;

    DeviceResource(long handle, DeviceResource owner) {
        this.handle = handle;
        this.owner = owner;
        this.cleanable = Reaper.register(this, handle);
        if (owner instanceof DeviceContext && owner.owner != null) {
            owner.owned = Reaper.Watched.after(owner.owned, handle, cleanable);
        }
        CallSites.note(handle);
        Reaper.collectIfDue(handle);
    }

    /** Its handle in the flat layer, valid while this object is open and reachable. */
    public final long handle() {
        return handle;
    }

    /** The context that owns it. */
    public DeviceContext context() {
        return owner.context();
    }

    /** Whether neither it nor its owner has been closed. */
    public final boolean isOpen() {
        boolean open = RuntimeApi.isOpen(handle);
        Reference.reachabilityFence(this);
        return open;
    }

    /** Closes it and all that it owns, without waiting for queued work. It may be repeated, and never throws. */
    @Override
    public final void close() {
        release();
        if (owned != null) {
            Reaper.Watched.dropClosed(owned);
            owned = null;
        }
    }

    void release() {
        cleanable.clean();
    }
}
