package jcuda.fake;

import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.runtime.JCuda.cudaDeviceSynchronize;
import static jcuda.runtime.JCuda.cudaGetErrorString;
import static jcuda.runtime.JCuda.cudaStreamCreate;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jcuda.CudaException;
import jcuda.driver.JCudaDriver;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;
import jcuda.runtime.cudaStream_t;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import programs.OnGpu;

/** These tests run on tests/raw/fake_cuda.cpp, whose device memory is the host's. */
abstract class OnFake {
    static final int UP = cudaMemcpyHostToDevice;
    static final int DOWN = cudaMemcpyDeviceToHost;

    final OnGpu gpu = new OnGpu();
    final cublasHandle blas = new cublasHandle();
    final cudaStream_t stream = new cudaStream_t();

    @BeforeEach
    void open() {
        JCudaDriver.setExceptionsEnabled(true);
        JCublas2.setExceptionsEnabled(true);
        cublasCreate(blas);
        cudaStreamCreate(stream);
    }

    @AfterEach
    void close() {
        cudaDeviceSynchronize();
        gpu.close();
    }

    /** What the fake noted of its last call. */
    static void received(String notes) {
        assertEquals(notes, cudaGetErrorString(0));
    }

    static void refused(String words, Executable call) {
        String message = assertThrows(CudaException.class, call).getMessage();
        assertTrue(message.contains(words), message);
    }
}
