package jcuda.fake;

import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasDestroy;
import static jcuda.jcublas.JCublas2.cublasGetMathMode;
import static jcuda.jcublas.JCublas2.cublasSdot;
import static jcuda.runtime.JCuda.cudaLaunchHostFunc;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaSetDevice;
import static jcuda.runtime.JCuda.cudaStreamDestroy;
import static jcuda.runtime.JCuda.cudaStreamQuery;
import static jcuda.runtime.cudaError.cudaErrorInvalidDevice;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import jcuda.Pointer;
import jcuda.cuDoubleComplex;
import jcuda.cudaDataType;
import jcuda.jcublas.JCublas;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasStatus;
import jcuda.jcusparse.JCusparse;
import jcuda.jcusparse.cusparseDnVecDescr;
import jcuda.jcusparse.cusparseStatus;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaKernel;
import jcuda.runtime.cudaLaunchConfig;
import jcuda.runtime.dim3;
import jcuda.tests.Host;
import org.junit.jupiter.api.Test;

class StatusTest extends OnFake {
    @Test
    void each_library_has_its_own_switch() {
        Host.refused("cudaErrorInvalidDevice", () -> cudaSetDevice(1));
        JCuda.setExceptionsEnabled(false);
        assertEquals(cudaErrorInvalidDevice, cudaSetDevice(1));
        Host.refused(
                "CUBLAS_STATUS_INVALID_VALUE",
                () -> cublasSdot(blas, -1, new Pointer(), 1, new Pointer(), 1, Pointer.to(new float[1])));
    }

    @Test
    void the_switch_starts_off() {
        assertEquals(cusparseStatus.CUSPARSE_STATUS_INVALID_VALUE, refuseInCusparse());
    }

    @Test
    void not_ready_throws_too() {
        cudaLaunchHostFunc(stream, user -> {}, null);
        Host.refused("cudaErrorNotReady", () -> cudaStreamQuery(stream));
    }

    @Test
    void a_destroyed_handle_is_refused_until_it_is_made_again() {
        cublasDestroy(blas);
        refused("cublasDestroy: handle has been destroyed", () -> cublasDestroy(blas));
        JCublas2.setExceptionsEnabled(false);
        assertEquals(cublasStatus.CUBLAS_STATUS_NOT_INITIALIZED, cublasGetMathMode(blas, new int[1]));
        cublasCreate(blas);
        assertEquals(0, cublasGetMathMode(blas, new int[1]));
        cudaStreamDestroy(stream);
        refused(
                "cudaErrorInvalidResourceHandle: cudaStreamQuery: stream has been destroyed",
                () -> cudaStreamQuery(stream));
    }

    @Test
    void a_destroyed_handle_does_not_become_null_in_a_struct_or_a_list() {
        cudaLaunchConfig config = new cudaLaunchConfig();
        config.stream = stream;
        cudaStreamDestroy(stream);
        refused("stream has been destroyed", () -> JCuda.cudaLaunchKernelExC(config, new cudaKernel(), null));
        Pointer arguments = Pointer.to(Pointer.to(stream));
        refused(
                "args leads to a handle that has been destroyed",
                () -> JCuda.cudaLaunchKernel(new cudaKernel(), new dim3(), new dim3(), arguments, 0, null));
    }

    @Test
    void a_null_in_a_list_cannot_receive_an_address() {
        Pointer addresses = Pointer.to(new long[] {0, 0x1000});
        Pointer list = Pointer.to(new Pointer[2]);
        assertEquals(
                "dst has a null at 1, which cannot receive an address",
                assertThrows(NullPointerException.class, () -> cudaMemcpy(list, addresses, 16, DOWN))
                        .getMessage());
    }

    @Test
    void a_required_null_throws_and_a_null_stream_passes() {
        assertEquals(
                "devPtr is null",
                assertThrows(NullPointerException.class, () -> cudaMalloc(null, 4))
                        .getMessage());
        assertThrows(NullPointerException.class, () -> cublasGetMathMode(null, new int[1]));
        assertThrows(NullPointerException.class, () -> cudaMemcpy(null, new Pointer(), 4, UP));
        assertEquals(0, cudaStreamQuery(null));
    }

    @Test
    void a_failed_call_leaves_its_output_alone() {
        Pointer pointer = gpu.allocate(4);
        String before = pointer.toString();
        Host.refused("cudaErrorMemoryAllocation", () -> cudaMalloc(pointer, 1L << 40));
        assertEquals(before, pointer.toString());
    }

    @Test
    void a_function_that_the_library_lacks_is_named() {
        refused("has no cudaDeviceReset", JCuda::cudaDeviceReset);
    }

    @Test
    void a_symbol_given_by_name_is_unsupported() {
        Pointer host = Pointer.to(new int[1]);
        String advice = "the runtime cannot find 'table' by name; get its address from cuModuleGetGlobal";
        Class<UnsupportedOperationException> unsupported = UnsupportedOperationException.class;
        assertEquals(
                advice,
                assertThrows(unsupported, () -> JCuda.cudaMemcpyToSymbol("table", host, 4, 0, UP))
                        .getMessage());
        assertEquals(
                advice,
                assertThrows(unsupported, () -> JCuda.cudaMemcpyFromSymbol(host, "table", 4, 0, DOWN))
                        .getMessage());
    }

    @Test
    void the_legacy_api_reports_through_get_error_or_an_exception() {
        cuDoubleComplex alpha = cuDoubleComplex.cuCmplx(1, 2);
        cuDoubleComplex beta = cuDoubleComplex.cuCmplx(3, 4);
        Pointer none = new Pointer();
        Runnable wrong = () -> JCublas.cublasZgemv('t', -1, 0, alpha, none, 1, none, 1, beta, none, 9);
        wrong.run();
        received("gemv t 1 2 3 4 9");
        assertEquals(cublasStatus.CUBLAS_STATUS_INVALID_VALUE, JCublas.cublasGetError());
        Pointer heap = Pointer.to(new float[2]);
        JCublas.cublasCdotu(5, none, 6, none, 1);
        assertEquals(0, JCublas.cublasCdotu(5, heap, 6, heap, 1).x);
        assertEquals(cublasStatus.CUBLAS_STATUS_INVALID_VALUE, JCublas.cublasGetError());
        assertEquals(cublasStatus.CUBLAS_STATUS_SUCCESS, JCublas.cublasGetError());
        JCublas.setExceptionsEnabled(true);
        refused("x points to Java's heap", () -> JCublas.cublasCdotu(5, heap, 6, heap, 1));
        Host.refused("CUBLAS_STATUS_INVALID_VALUE", wrong::run);
        assertEquals(
                "cuComplex[x=5.0,y=6.0]",
                JCublas.cublasCdotu(5, none, 6, none, 1).toString());
    }

    private static int refuseInCusparse() {
        return JCusparse.cusparseCreateDnVec(
                new cusparseDnVecDescr(), 1, Pointer.to(new float[1]), cudaDataType.CUDA_R_32F);
    }
}
