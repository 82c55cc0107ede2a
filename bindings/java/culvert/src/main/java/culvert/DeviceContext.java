package culvert;

import static culvert.Calls.check;
import static culvert.Calls.integer;
import static culvert.Calls.newHandle;
import static culvert.Calls.text;

import culvert.flat.RuntimeApi;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The owner of what is made through it: closing it closes them all. It is also a stream, and is cheap enough to open
 * for each request.
 *
 * <pre>{@code
 * try (DeviceContext gpu = DeviceContext.open()) {
 *     DeviceArray x = gpu.upload(new float[] {1, 2, 3});
 *     double squares = gpu.blas().dot(x, x);
 * }
 * }</pre>
 */
public final class DeviceContext extends DeviceStream {
    final long deviceHandle;

    DeviceContext(long handle, DeviceContext parent) {
        super(handle, integer(out -> RuntimeApi.contextStream(handle, out)), parent);
        deviceHandle = parent != null ? parent.deviceHandle : integer(out -> RuntimeApi.contextDevice(handle, out));
    }

    /** Opens a context on {@link Device#current()}: the best GPU, or the CPU. */
    public static DeviceContext open() {
        return open(Device.current());
    }

    /** Opens a context on a device. */
    public static DeviceContext open(Device device) {
        return new DeviceContext(newHandle(out -> RuntimeApi.contextOpen(device.handle, out)), null);
    }

    @Override
    public DeviceContext context() {
        return this;
    }

    @Override
    public Device device() {
        return Device.from(out -> RuntimeApi.contextDevice(handle, out));
    }

    /** Makes another stream. */
    public DeviceStream createStream() {
        long made = newHandle(out -> RuntimeApi.streamCreate(handle, 0, out));
        return new DeviceStream(made, made, this);
    }

    /**
     * Makes a stream that works on the caller's {@code cudaStream_t}, where 0 is the legacy default stream.
     * {@code whenDone}, which may be null, runs on a thread of Culvert's once it has let go.
     */
    public DeviceStream wrapStream(long nativeStream, Runnable whenDone) {
        long made = newHandle(out -> RuntimeApi.streamWrap(handle, nativeStream, Interop.callback(whenDone), out));
        return new DeviceStream(made, made, this);
    }

    /**
     * In a scope, hands an object to the parent context, so that it outlives the scope. A view takes its array along.
     */
    public <T extends DeviceResource> T keep(T object) {
        check(RuntimeApi.contextKeep(handle, object.handle), this, object);
        if (object instanceof DeviceArray view && view.tiedTo == this) {
            view.tiedTo = owner;
        }
        DeviceResource moved = object.owner instanceof DeviceArray viewed ? viewed : object;
        if (moved.owner == this) {
            moved.owner = owner;
        }
        return object;
    }

    /** Keeps an object out of this scope and those within it. Closing the result, unless it is null, undoes that. */
    DeviceResource rescue(DeviceResource object) {
        if (object == this || !object.isOpen()) {
            return null;
        }
        if (!(object instanceof DeviceArray || object.owner == null || object.owner instanceof DeviceContext)) {
            return rescue(object.owner);
        }
        DeviceResource whole =
                encloses(object.context()) && object.owner instanceof DeviceArray ? object.owner : object;
        DeviceResource rescued = null;
        for (DeviceContext holder = holderOf(object); encloses(holder); holder = holderOf(object)) {
            holder.keep(object);
            rescued = whole;
        }
        return rescued;
    }

    private DeviceContext holderOf(DeviceResource object) {
        return object instanceof DeviceArray view && view.tiedTo instanceof DeviceContext scope && encloses(scope)
                ? scope
                : object.context();
    }

    private boolean encloses(DeviceResource inner) {
        DeviceResource outer = inner;
        while (outer != null && outer != this) {
            outer = outer.owner;
        }
        return outer != null;
    }

    /** The bytes that were allocated through it and its scopes, and have not been freed. */
    public long memoryUsed() {
        return integer(out -> RuntimeApi.contextMemoryUsed(handle, out));
    }

    /** Its own limit on those bytes. It starts as {@link Long#MAX_VALUE}. */
    public long memoryLimit() {
        return integer(out -> RuntimeApi.contextMemoryLimit(handle, out));
    }

    /** Sets that limit. An allocation that would pass it throws {@link DeviceOutOfMemoryException}. */
    public void setMemoryLimit(long bytes) {
        check(RuntimeApi.contextSetMemoryLimit(handle, bytes), this, null);
    }

    /** The most bytes that one matrix or one factorization may need. */
    public long memoryBudget() {
        return integer(out -> RuntimeApi.contextMemoryBudget(handle, out));
    }

    /** Sets the memory budget. It starts as {@code CULVERT_MEMORY_BUDGET}, or three quarters of the memory. */
    public void setMemoryBudget(long bytes) {
        check(RuntimeApi.contextSetMemoryBudget(handle, bytes), this, null);
    }

    /** Opens a watch on the long work that starts, until it is closed, on any of this context's streams and scopes. */
    public DeviceWatch watch() {
        return new DeviceWatch(newHandle(out -> RuntimeApi.watchOpen(handle, out)), this);
    }

    /**
     * The same, with a listener that a thread of its own calls ten times a second while there is such work. It is never
     * called once the watch is closed.
     */
    public DeviceWatch watch(Consumer<WorkProgress> listener) {
        Objects.requireNonNull(listener, "listener");
        DeviceWatch watch = watch();
        DeviceWatch.follow(new WeakReference<>(watch), listener);
        return watch;
    }

    /** Opens a profile of the calls that start, until it is closed, on any of this context's streams and scopes. */
    public DeviceProfile profile() {
        return new DeviceProfile(newHandle(out -> RuntimeApi.profileOpen(handle, out)), this);
    }

    /** The number of open objects of a kind that it owns. */
    public long count(ResourceKind kind) {
        return integer(out -> RuntimeApi.contextCount(handle, kind.code, out));
    }

    /**
     * Describes each open object that it owns, oldest first. While {@linkplain CulvertSettings#setKeepsCallSites call
     * sites are kept}, it describes those instead, with the one that holds the most first, and includes its scopes.
     */
    public List<String> describeLive() {
        return text(out -> RuntimeApi.contextDescribeLive(handle, out)).lines().toList();
    }
}
