package programs;

import static jcuda.cudaDataType.CUDA_R_32F;
import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasDestroy;
import static jcuda.jcublas.JCublas2.cublasGemmEx;
import static jcuda.jcublas.JCublas2.cublasSdot;
import static jcuda.jcublas.JCublas2.cublasSetPointerMode;
import static jcuda.jcublas.JCublas2.cublasSgemmBatched;
import static jcuda.jcublas.cublasGemmAlgo.CUBLAS_GEMM_DEFAULT;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_N;
import static jcuda.jcublas.cublasPointerMode.CUBLAS_POINTER_MODE_DEVICE;
import static jcuda.jcublas.cublasPointerMode.CUBLAS_POINTER_MODE_HOST;

import java.util.Arrays;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.cuComplex;
import jcuda.jcublas.JCublas;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;

/** Dot products in both pointer modes, a batch of matrix products, and the legacy API. */
public final class Products {
    private static final int BATCH = 3;

    private Products() {}

    public static void main(String[] args) {
        JCublas2.setExceptionsEnabled(true);
        cublasHandle handle = new cublasHandle();
        cublasCreate(handle);
        try (OnGpu gpu = new OnGpu()) {
            dots(gpu, handle);
            batch(gpu, handle);
            legacy(gpu);
        }
        cublasDestroy(handle);
    }

    private static void dots(OnGpu gpu, cublasHandle handle) {
        Pointer x = gpu.upload(1, 2, 3);
        Pointer y = gpu.upload(4, 5, 6);
        float[] result = {0};
        cublasSdot(handle, 3, x, 1, y, 1, Pointer.to(result));
        Expect.near(32, result[0], 0, "the dot product on the host");

        Pointer onDevice = gpu.allocate(Sizeof.FLOAT);
        cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
        cublasSdot(handle, 3, x, 1, x, 1, onDevice);
        cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
        Expect.near(14, OnGpu.floats(onDevice, 1)[0], 0, "the dot product on the device");
    }

    private static void batch(OnGpu gpu, cublasHandle handle) {
        Pointer[] a = new Pointer[BATCH];
        Pointer[] b = new Pointer[BATCH];
        Pointer[] c = new Pointer[BATCH];
        for (int i = 0; i < BATCH; i++) {
            a[i] = gpu.upload(1, 3, 2, 4);
            b[i] = gpu.upload(i, 0, 1, 1);
            c[i] = gpu.upload(1, 1, 1, 1);
        }
        Pointer as = gpu.upload(Pointer.to(a), BATCH * Sizeof.POINTER);
        Pointer bs = gpu.upload(Pointer.to(b), BATCH * Sizeof.POINTER);
        Pointer cs = gpu.upload(Pointer.to(c), BATCH * Sizeof.POINTER);
        Pointer two = Pointer.to(new float[] {2});
        Pointer one = Pointer.to(new float[] {1});
        cublasSgemmBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, two, as, 2, bs, 2, one, cs, 2, BATCH);
        for (int i = 0; i < BATCH; i++) {
            Expect.that(
                    Arrays.equals(new float[] {2 * i + 1, 6 * i + 1, 7, 15}, OnGpu.floats(c[i], 4)), "product " + i);
        }

        int type = CUDA_R_32F;
        int plain = CUBLAS_OP_N;
        cublasGemmEx(
                handle,
                plain,
                plain,
                2,
                2,
                2,
                one,
                a[0],
                type,
                2,
                b[1],
                type,
                2,
                one,
                c[0],
                type,
                2,
                type,
                CUBLAS_GEMM_DEFAULT);
        Expect.that(Arrays.equals(new float[] {2, 4, 10, 22}, OnGpu.floats(c[0], 4)), "GemmEx");
    }

    private static void legacy(OnGpu gpu) {
        JCublas.setExceptionsEnabled(true);
        JCublas.cublasInit();
        Pointer x = gpu.allocate(4 * Sizeof.FLOAT);
        cuComplex[] numbers = {null, cuComplex.cuCmplx(1, 2), cuComplex.cuCmplx(3, -1)};
        JCublas.cublasSetVector(2, numbers, 1, 1, x, 1);
        JCublas.cublasCscal(2, cuComplex.cuCmplx(0, 1), x, 1);
        cuComplex squares = JCublas.cublasCdotu(2, x, 1, x, 1);
        Expect.that(squares.x == -5 && squares.y == 2, squares.toString());
        JCublas.cublasGetVector(2, x, 1, numbers, 1, 1);
        Expect.that(numbers[2].x == 1 && numbers[2].y == 3, numbers[2].toString());
        Pointer c = gpu.upload(0);
        JCublas.cublasSgemm('t', 'n', 1, 1, 4, 1, x, 4, x, 4, 0, c, 1);
        Expect.near(15, OnGpu.floats(c, 1)[0], 0, "the legacy product");
        JCublas.cublasShutdown();
    }
}
