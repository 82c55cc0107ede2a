package culvert.jcuda;

import culvert.DeviceArray;
import culvert.DeviceContext;
import culvert.DeviceStream;
import culvert.ElementType;
import java.lang.ref.Reference;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.internal.Values;
import jcuda.runtime.cudaStream_t;

/**
 * Shares memory and streams between Culvert's objects and raw calls, with no copy. Culvert works in each device's
 * primary context, as the runtime does. The rules of {@link culvert.Interop} hold.
 */
public final class JCudaBridge {
    private JCudaBridge() {}

    /** A stream's native handle, valid while it is open. {@code new CUstream(handle)} suits the driver. */
    public static cudaStream_t stream(DeviceStream stream) {
        return Values.at(new cudaStream_t(), onCuda(stream).interop().nativeStream());
    }

    /**
     * A pointer to an array's first element, ready for raw work on a stream. It keeps the array reachable. A call
     * refuses it once the array is closed, and a copy refuses to run past the array.
     */
    public static CUdeviceptr pointer(DeviceStream stream, DeviceArray array) {
        long address = onCuda(stream).interop().address(array);
        long[] shape = array.shape();
        long[] strides = array.strides();
        long first = 0;
        long last = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            first += Math.min(0, (shape[axis] - 1) * strides[axis]);
            last += Math.max(0, (shape[axis] - 1) * strides[axis]);
        }
        int size = array.type().bytes();
        boolean empty = array.size() == 0;
        return Values.overDeviceArray(
                new CUdeviceptr(), array, address, empty ? 0 : first * size, empty ? 0 : (last + 1) * size);
    }

    /**
     * A row-major array over raw memory, which work on the stream may still be writing. Culvert never frees the memory,
     * which must outlive the array and its work.
     */
    public static DeviceArray wrap(DeviceStream stream, Pointer pointer, ElementType type, long... shape) {
        long address = Values.address(pointer, "pointer");
        Runnable keep = () -> Reference.reachabilityFence(pointer);
        return onCuda(stream).interop().wrap(address, Values.remaining(pointer), keep, type, shape);
    }

    /** A stream of a context that queues its work on a raw one, which must outlive it. Null is the default stream. */
    public static DeviceStream wrap(DeviceContext context, cudaStream_t stream) {
        return onCuda(context).wrapStream(stream != null ? Values.address(stream, "stream") : 0, null);
    }

    private static <T extends DeviceStream> T onCuda(T stream) {
        if (!stream.device().backend().equals("cuda")) {
            throw new IllegalArgumentException("the stream is on " + stream.device() + ", but raw calls need cuda");
        }
        return stream;
    }
}
