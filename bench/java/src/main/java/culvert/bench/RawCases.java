package culvert.bench;

import static jcuda.runtime.JCuda.cudaFree;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaStreamSynchronize;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;

import jcuda.Pointer;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;
import jcuda.runtime.JCuda;

/** The baseline's own calls, made as a JCuda program makes them. */
final class RawCases {
    private RawCases() {}

    static void run(String name) {
        JCuda.setExceptionsEnabled(true);
        JCublas2.setExceptionsEnabled(true);
        String work = name.substring("jcuda/".length());
        Pointer memory = new Pointer();
        cudaMalloc(memory, Measure.bytesOf("upload"));
        Measure.print(name, "java", work.equals("call") ? call(memory) : transfer(work, memory));
        cudaFree(memory);
    }

    /** The pointer to alpha is made for each call, as is usual. */
    private static double call(Pointer x) {
        cublasHandle handle = new cublasHandle();
        JCublas2.cublasCreate(handle);
        Runnable scal = () -> JCublas2.cublasSscal(handle, 0, Pointer.to(new float[] {Measure.GROWTH}), x, 1);
        double time = Measure.perCall(100_000, scal, () -> cudaStreamSynchronize(null));
        JCublas2.cublasDestroy(handle);
        return time;
    }

    private static double transfer(String work, Pointer memory) {
        int bytes = Measure.bytesOf(work);
        return Measure.transfer(
                work,
                host -> {
                    cudaMemcpy(memory, Pointer.to(host), bytes, cudaMemcpyHostToDevice);
                    cudaStreamSynchronize(null);
                },
                host -> cudaMemcpy(Pointer.to(host), memory, bytes, cudaMemcpyDeviceToHost));
    }
}
