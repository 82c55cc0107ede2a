package culvert;

import static culvert.Calls.integer;

import culvert.flat.RuntimeApi;
import java.util.function.IntConsumer;

/**
 * Shares memory with another library that works on this stream, with no copy. Culvert's later uses of the memory come
 * after whatever has been queued here by then. Once Culvert has written to the memory, exchange it again before using
 * it outside. Nothing can check that an address is what it claims to be.
 */
public final class Interop {
    private final DeviceStream on;

    Interop(DeviceStream on) {
        this.on = on;
    }

    /** The stream's {@code cudaStream_t}, valid while it is open. On the CPU it is 0. */
    public long nativeStream() {
        return integer(out -> RuntimeApi.streamNative(on.stream, out));
    }

    /** The device address of an array's first element, valid while the array is open and reachable. */
    public long address(DeviceArray array) {
        return integer(out -> RuntimeApi.arrayAddress(on.stream, array.handle, out));
    }

    /**
     * Makes a row-major array over the caller's memory, which Culvert never frees. {@code whenDone}, which may be null,
     * runs on a thread of Culvert's once the array is closed and its work is done.
     */
    public DeviceArray wrap(long address, long bytes, Runnable whenDone, ElementType type, long... shape) {
        return on.newArray(
                out -> RuntimeApi.arrayWrap(on.stream, address, bytes, type.code, shape, 0, callback(whenDone), out));
    }

    /** The address of a {@code DLManagedTensorVersioned}, which keeps the memory alive until its deleter is called. */
    public long toDlpack(DeviceArray array) {
        return integer(out -> RuntimeApi.arrayToDlpack(on.stream, array.handle, out));
    }

    /** Makes an array over a {@code DLManagedTensorVersioned}, whose deleter Culvert then calls once it is done. */
    public DeviceArray fromDlpack(long tensor) {
        return on.newArray(out -> RuntimeApi.arrayFromDlpack(on.stream, tensor, out));
    }

    static IntConsumer callback(Runnable action) {
        return action != null ? status -> action.run() : null;
    }
}
