package programs;

import static jcuda.cudaDataType.CUDA_R_64F;
import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasDestroy;
import static jcuda.jcublas.JCublas2.cublasDnrm2;
import static jcuda.jcublas.cublasFillMode.CUBLAS_FILL_MODE_LOWER;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_N;
import static jcuda.jcusolver.JCusolverDn.cusolverDnCreate;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDestroy;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDpotrf;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDpotrf_bufferSize;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDpotrs;
import static jcuda.jcusolver.JCusolverDn.cusolverDnXgetrf;
import static jcuda.jcusolver.JCusolverDn.cusolverDnXgetrf_bufferSize;
import static jcuda.jcusolver.JCusolverDn.cusolverDnXgetrs;
import static jcuda.jcusolver.JCusolverSp.cusolverSpCreate;
import static jcuda.jcusolver.JCusolverSp.cusolverSpDcsrlsvchol;
import static jcuda.jcusolver.JCusolverSp.cusolverSpDcsrlsvluHost;
import static jcuda.jcusolver.JCusolverSp.cusolverSpDestroy;
import static jcuda.jcusparse.JCusparse.cusparseCreate;
import static jcuda.jcusparse.JCusparse.cusparseCreateCsr;
import static jcuda.jcusparse.JCusparse.cusparseCreateDnMat;
import static jcuda.jcusparse.JCusparse.cusparseCreateDnVec;
import static jcuda.jcusparse.JCusparse.cusparseCreateMatDescr;
import static jcuda.jcusparse.JCusparse.cusparseDestroy;
import static jcuda.jcusparse.JCusparse.cusparseDestroyDnMat;
import static jcuda.jcusparse.JCusparse.cusparseDestroyDnVec;
import static jcuda.jcusparse.JCusparse.cusparseDestroyMatDescr;
import static jcuda.jcusparse.JCusparse.cusparseDestroySpMat;
import static jcuda.jcusparse.JCusparse.cusparseSpMV;
import static jcuda.jcusparse.JCusparse.cusparseSpMV_bufferSize;
import static jcuda.jcusparse.JCusparse.cusparseSparseToDense;
import static jcuda.jcusparse.JCusparse.cusparseSparseToDense_bufferSize;
import static jcuda.jcusparse.cusparseIndexBase.CUSPARSE_INDEX_BASE_ZERO;
import static jcuda.jcusparse.cusparseIndexType.CUSPARSE_INDEX_32I;
import static jcuda.jcusparse.cusparseOperation.CUSPARSE_OPERATION_NON_TRANSPOSE;
import static jcuda.jcusparse.cusparseOrder.CUSPARSE_ORDER_COL;

import java.util.Arrays;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;
import jcuda.jcusolver.JCusolver;
import jcuda.jcusolver.cusolverDnHandle;
import jcuda.jcusolver.cusolverSpHandle;
import jcuda.jcusparse.JCusparse;
import jcuda.jcusparse.cusparseDnMatDescr;
import jcuda.jcusparse.cusparseDnVecDescr;
import jcuda.jcusparse.cusparseHandle;
import jcuda.jcusparse.cusparseMatDescr;
import jcuda.jcusparse.cusparseSpMatDescr;

/** The Laplacian of a 100×100 grid against all ones, solved as a sparse and as a dense matrix. */
public final class Solve {
    private static final int K = 100;
    private static final int N = K * K;
    private static final int ENTRIES = 5 * N - 4 * K;
    private static final int METIS = 3;
    private static final double NORM = 42508.2937032;

    private final OnGpu gpu;
    private final int[] offsets = new int[N + 1];
    private final int[] columns = new int[ENTRIES];
    private final double[] values = new double[ENTRIES];
    private final double[] ones = new double[N];
    private final cublasHandle blas = new cublasHandle();
    private final cusparseHandle sparse = new cusparseHandle();
    private final cusparseSpMatDescr matrix = new cusparseSpMatDescr();

    private Solve(OnGpu gpu) {
        this.gpu = gpu;
        Arrays.fill(ones, 1);
        int entry = 0;
        for (int row = 0; row < N; row++) {
            for (int column : new int[] {row - K, row - 1, row, row + 1, row + K}) {
                if (column >= 0 && column < N && (column / K == row / K || column % K == row % K)) {
                    columns[entry] = column;
                    values[entry++] = column == row ? 4 : -1;
                }
            }
            offsets[row + 1] = entry;
        }
    }

    public static void main(String[] args) {
        JCublas2.setExceptionsEnabled(true);
        JCusparse.setExceptionsEnabled(true);
        JCusolver.setExceptionsEnabled(true);
        try (OnGpu gpu = new OnGpu()) {
            new Solve(gpu).run();
        }
    }

    private void run() {
        cublasCreate(blas);
        cusparseCreate(sparse);
        Pointer rows = gpu.upload(Pointer.to(offsets), (N + 1) * Sizeof.INT);
        Pointer indices = gpu.upload(Pointer.to(columns), ENTRIES * Sizeof.INT);
        Pointer entries = gpu.upload(Pointer.to(values), ENTRIES * Sizeof.DOUBLE);
        int index = CUSPARSE_INDEX_32I;
        cusparseCreateCsr(
                matrix, N, N, ENTRIES, rows, indices, entries, index, index, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
        solveSparse(rows, indices, entries);
        cusolverDnHandle dense = new cusolverDnHandle();
        cusolverDnCreate(dense);
        cholesky(dense);
        lu(dense);
        cusolverDnDestroy(dense);
        cusparseDestroySpMat(matrix.asConst());
        cusparseDestroy(sparse);
        cublasDestroy(blas);
    }

    private void solveSparse(Pointer rows, Pointer indices, Pointer entries) {
        cusolverSpHandle handle = new cusolverSpHandle();
        cusolverSpCreate(handle);
        cusparseMatDescr general = new cusparseMatDescr();
        cusparseCreateMatDescr(general);
        Pointer x = b();
        int[] singularity = {0};
        cusolverSpDcsrlsvchol(handle, N, ENTRIES, general, entries, rows, indices, b(), 0, METIS, x, singularity);
        Expect.that(singularity[0] == -1, "it is not singular");
        check(x, "sparse Cholesky");

        double[] onHost = new double[N];
        cusolverSpDcsrlsvluHost(
                handle,
                N,
                ENTRIES,
                general,
                Pointer.to(values),
                Pointer.to(offsets),
                Pointer.to(columns),
                Pointer.to(ones),
                0,
                METIS,
                Pointer.to(onHost),
                singularity);
        check(gpu.upload(Pointer.to(onHost), N * Sizeof.DOUBLE), "sparse LU on the host");
        cusparseDestroyMatDescr(general);
        cusolverSpDestroy(handle);
    }

    private void cholesky(cusolverDnHandle handle) {
        Pointer a = dense();
        Pointer x = b();
        Pointer info = gpu.allocate(Sizeof.INT);
        int[] size = {0};
        cusolverDnDpotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, N, a, N, size);
        Pointer work = gpu.allocate((long) size[0] * Sizeof.DOUBLE);
        cusolverDnDpotrf(handle, CUBLAS_FILL_MODE_LOWER, N, a, N, work, size[0], info);
        cusolverDnDpotrs(handle, CUBLAS_FILL_MODE_LOWER, N, 1, a, N, x, N, info);
        check(x, "dense Cholesky");
    }

    private void lu(cusolverDnHandle handle) {
        Pointer a = dense();
        Pointer x = b();
        Pointer info = gpu.allocate(Sizeof.INT);
        long[] onDevice = {0};
        long[] onHost = {0};
        long[] pivots = new long[N];
        int type = CUDA_R_64F;
        cusolverDnXgetrf_bufferSize(handle, null, N, N, type, a, N, type, onDevice, onHost);
        Pointer work = gpu.allocate(onDevice[0]);
        Pointer hostWork = Pointer.to(new byte[(int) onHost[0]]);
        cusolverDnXgetrf(handle, null, N, N, type, a, N, pivots, type, work, onDevice[0], hostWork, onHost[0], info);
        Expect.that(pivots[0] == 1 && pivots[N - 1] == N, "a dominant diagonal needs no swaps");
        cusolverDnXgetrs(handle, null, CUBLAS_OP_N, N, 1, type, a, N, pivots, type, x, N, info);
        check(x, "dense LU");
    }

    private Pointer b() {
        return gpu.upload(Pointer.to(ones), N * Sizeof.DOUBLE);
    }

    private Pointer dense() {
        Pointer a = gpu.allocate((long) N * N * Sizeof.DOUBLE);
        cusparseDnMatDescr target = new cusparseDnMatDescr();
        cusparseCreateDnMat(target, N, N, N, a, CUDA_R_64F, CUSPARSE_ORDER_COL);
        long[] bytes = {0};
        cusparseSparseToDense_bufferSize(sparse, matrix.asConst(), target, 0, bytes);
        cusparseSparseToDense(sparse, matrix.asConst(), target, 0, gpu.allocate(bytes[0]));
        cusparseDestroyDnMat(target.asConst());
        return a;
    }

    private void check(Pointer x, String method) {
        Pointer residual = b();
        cusparseDnVecDescr in = new cusparseDnVecDescr();
        cusparseDnVecDescr out = new cusparseDnVecDescr();
        cusparseCreateDnVec(in, N, x, CUDA_R_64F);
        cusparseCreateDnVec(out, N, residual, CUDA_R_64F);
        Pointer minusOne = Pointer.to(new double[] {-1});
        Pointer one = Pointer.to(new double[] {1});
        int plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
        long[] bytes = {0};
        cusparseSpMV_bufferSize(
                sparse, plain, minusOne, matrix.asConst(), in.asConst(), one, out, CUDA_R_64F, 0, bytes);
        cusparseSpMV(
                sparse,
                plain,
                minusOne,
                matrix.asConst(),
                in.asConst(),
                one,
                out,
                CUDA_R_64F,
                0,
                gpu.allocate(bytes[0]));
        Expect.near(0, norm(residual), 1e-8, "the residual of " + method);
        Expect.near(NORM, norm(x), 1e-6, "the norm from " + method);
        cusparseDestroyDnVec(in.asConst());
        cusparseDestroyDnVec(out.asConst());
    }

    private double norm(Pointer vector) {
        double[] norm = {0};
        cublasDnrm2(blas, N, vector, 1, Pointer.to(norm));
        return norm[0];
    }
}
