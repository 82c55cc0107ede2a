package programs;

import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasDestroy;
import static jcuda.jcublas.JCublas2.cublasSdot;
import static jcuda.jcublas.JCublas2.cublasSscal;
import static jcuda.runtime.JCuda.cudaDeviceSynchronize;
import static jcuda.runtime.JCuda.cudaFree;
import static jcuda.runtime.JCuda.cudaFreeHost;
import static jcuda.runtime.JCuda.cudaHostAlloc;
import static jcuda.runtime.JCuda.cudaHostGetDevicePointer;
import static jcuda.runtime.JCuda.cudaMallocManaged;
import static jcuda.runtime.JCuda.cudaMemAdvise;
import static jcuda.runtime.JCuda.cudaMemPrefetchAsync;
import static jcuda.runtime.JCuda.cudaStreamAttachMemAsync;
import static jcuda.runtime.JCuda.cudaStreamSynchronize;

import java.nio.FloatBuffer;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaMemoryAdvise;
import jcuda.runtime.cudaPointerAttributes;

/** cuBLAS on mapped memory and on managed memory, which the host fills through a buffer. */
public final class SharedMemory {
    private static final float[] VALUES = {1, 2, 3, 4};
    private static final int BYTES = VALUES.length * Sizeof.FLOAT;

    private SharedMemory() {}

    public static void main(String[] args) {
        JCuda.setExceptionsEnabled(true);
        JCublas2.setExceptionsEnabled(true);
        cublasHandle handle = new cublasHandle();
        cublasCreate(handle);
        mapped(handle);
        managed(handle);
        cublasDestroy(handle);
    }

    private static void mapped(cublasHandle handle) {
        Pointer host = new Pointer();
        cudaHostAlloc(host, BYTES, JCuda.cudaHostAllocMapped);
        FloatBuffer values = host.getByteBuffer(0, BYTES).asFloatBuffer().put(VALUES);
        Pointer device = new Pointer();
        cudaHostGetDevicePointer(device, host, 0);
        cublasSscal(handle, VALUES.length, Pointer.to(new float[] {3}), device, 1);
        cudaDeviceSynchronize();
        Expect.that(values.get(0) == 3 && values.get(3) == 12, "the mapped memory is scaled");
        cudaFreeHost(host);
    }

    private static void managed(cublasHandle handle) {
        Pointer memory = new Pointer();
        cudaMallocManaged(memory, BYTES, JCuda.cudaMemAttachHost);
        memory.getByteBuffer().asFloatBuffer().put(VALUES);
        cudaStreamAttachMemAsync(null, memory, 0, JCuda.cudaMemAttachGlobal);
        cudaMemAdvise(memory, BYTES, cudaMemoryAdvise.cudaMemAdviseSetPreferredLocation, JCuda.cudaCpuDeviceId);
        cudaMemPrefetchAsync(memory, BYTES, 0, null);
        cudaStreamSynchronize(null);
        float[] result = {0};
        cublasSdot(handle, VALUES.length, memory, 1, memory, 1, Pointer.to(result));
        Expect.near(30, result[0], 0, "the dot product of managed memory");
        cudaPointerAttributes attributes = new cudaPointerAttributes();
        JCuda.cudaPointerGetAttributes(attributes, memory);
        Expect.that(attributes.isManaged == 1 && attributes.devicePointer.equals(memory), attributes.toString());
        cudaFree(memory);
    }
}
