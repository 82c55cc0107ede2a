package jcuda.internal;

import java.lang.reflect.Array;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaError;
import jcuda.runtime.cudaMemcpyKind;

/**
 * A primitive array on the device for a while, for the overloads that take one where the library needs device memory.
 */
public final class DeviceCopy implements AutoCloseable {
    private final Pointer device = new Pointer();
    private final Pointer host;
    private final long bytes;
    private final boolean comesBack;

    private DeviceCopy(Object array, boolean comesBack, boolean managed) {
        int length = array != null ? Array.getLength(array) : 0;
        int size = HeapArray.elementBytes(array);
        this.host = Values.overArray(new Pointer(), array, length, size);
        this.bytes = (long) length * size;
        this.comesBack = comesBack;
        if (bytes > 0) {
            check(
                    managed
                            ? JCuda.cudaMallocManaged(device, bytes, JCuda.cudaMemAttachGlobal)
                            : JCuda.cudaMalloc(device, bytes));
            try {
                check(JCuda.cudaMemcpy(device, host, bytes, cudaMemcpyKind.cudaMemcpyHostToDevice));
                // The library's work may be on a stream that does not wait for the copy.
                check(JCuda.cudaStreamSynchronize(null));
            } catch (CudaException failure) {
                JCuda.cudaFree(device);
                throw failure;
            }
        }
    }

    /** Closing it copies the array back. A null one gives a null pointer. */
    public static DeviceCopy of(Object array) {
        return new DeviceCopy(array, true, false);
    }

    /** The same, in memory that any GPU can use. */
    static DeviceCopy forEveryDevice(Object array) {
        return new DeviceCopy(array, true, true);
    }

    public static DeviceCopy ofInput(Object array) {
        return new DeviceCopy(array, false, false);
    }

    public Pointer pointer() {
        return device;
    }

    @Override
    public void close() {
        if (bytes == 0) {
            return;
        }
        try {
            check(JCuda.cudaDeviceSynchronize());
            if (comesBack) {
                check(JCuda.cudaMemcpy(host, device, bytes, cudaMemcpyKind.cudaMemcpyDeviceToHost));
            }
        } finally {
            JCuda.cudaFree(device);
        }
    }

    /** The caller returns another library's status, which cannot stand for this one. */
    private static void check(int status) {
        if (status != cudaError.cudaSuccess) {
            throw new CudaException(cudaError.stringFor(status));
        }
    }
}
