package programs;

import static jcuda.runtime.JCuda.cudaFree;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;

import java.util.ArrayList;
import java.util.List;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.runtime.JCuda;

/** A program's device memory. */
public final class OnGpu implements AutoCloseable {
    private final List<Pointer> allocations = new ArrayList<>();

    public OnGpu() {
        JCuda.setExceptionsEnabled(true);
    }

    public static float[] floats(Pointer device, int count) {
        float[] values = new float[count];
        cudaMemcpy(Pointer.to(values), device, (long) count * Sizeof.FLOAT, cudaMemcpyDeviceToHost);
        return values;
    }

    public Pointer allocate(long bytes) {
        Pointer device = new Pointer();
        cudaMalloc(device, bytes);
        allocations.add(device);
        return device;
    }

    public Pointer upload(Pointer host, long bytes) {
        Pointer device = allocate(bytes);
        cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice);
        return device;
    }

    public Pointer upload(float... values) {
        return upload(Pointer.to(values), (long) values.length * Sizeof.FLOAT);
    }

    @Override
    public void close() {
        for (Pointer device : allocations) {
            cudaFree(device);
        }
    }
}
