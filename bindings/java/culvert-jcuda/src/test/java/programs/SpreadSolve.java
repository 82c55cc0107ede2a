package programs;

import static jcuda.cudaDataType.CUDA_R_32F;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_N;
import static jcuda.jcusolver.JCusolverMg.cusolverMgCreate;
import static jcuda.jcusolver.JCusolverMg.cusolverMgCreateDeviceGrid;
import static jcuda.jcusolver.JCusolverMg.cusolverMgCreateMatrixDesc;
import static jcuda.jcusolver.JCusolverMg.cusolverMgDestroy;
import static jcuda.jcusolver.JCusolverMg.cusolverMgDestroyGrid;
import static jcuda.jcusolver.JCusolverMg.cusolverMgDestroyMatrixDesc;
import static jcuda.jcusolver.JCusolverMg.cusolverMgDeviceSelect;
import static jcuda.jcusolver.JCusolverMg.cusolverMgGetrf;
import static jcuda.jcusolver.JCusolverMg.cusolverMgGetrf_bufferSize;
import static jcuda.jcusolver.JCusolverMg.cusolverMgGetrs;
import static jcuda.jcusolver.JCusolverMg.cusolverMgGetrs_bufferSize;
import static jcuda.jcusolver.cusolverMgGridMapping.CUDALIBMG_GRID_MAPPING_COL_MAJOR;

import java.util.Arrays;
import java.util.Random;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.jcusolver.JCusolverMg;
import jcuda.jcusolver.cudaLibMgGrid;
import jcuda.jcusolver.cudaLibMgMatrixDesc;
import jcuda.jcusolver.cusolverMgHandle;

/** An LU solve through cusolverMg, on a grid of one GPU. */
public final class SpreadSolve {
    private static final int N = 256;

    private SpreadSolve() {}

    public static void main(String[] args) {
        JCusolverMg.setExceptionsEnabled(true);
        // The largest entries are on the other diagonal, so the pivots matter. The solution is 0, 1, 2 and so on.
        Random random = new Random(1);
        float[] matrix = new float[N * N];
        float[] right = new float[N * N];
        for (int i = 0; i < matrix.length; i++) {
            int column = i / N;
            matrix[i] = random.nextFloat() + (i % N + column == N - 1 ? N : 0);
            right[i % N] += matrix[i] * column;
        }

        int[] devices = {0};
        cusolverMgHandle handle = new cusolverMgHandle();
        cusolverMgCreate(handle);
        cusolverMgDeviceSelect(handle, 1, devices);
        cudaLibMgGrid grid = new cudaLibMgGrid();
        cusolverMgCreateDeviceGrid(grid, 1, 1, devices, CUDALIBMG_GRID_MAPPING_COL_MAJOR);
        cudaLibMgMatrixDesc square = new cudaLibMgMatrixDesc();
        cusolverMgCreateMatrixDesc(square, N, N, N, N, CUDA_R_32F, grid);
        cudaLibMgMatrixDesc vector = new cudaLibMgMatrixDesc();
        cusolverMgCreateMatrixDesc(vector, N, 1, N, N, CUDA_R_32F, grid);
        try (OnGpu gpu = new OnGpu()) {
            Pointer[] a = {gpu.upload(matrix)};
            Pointer[] b = {gpu.upload(right)};
            int[][] pivots = new int[1][N];
            int[] toFactor = {0};
            int[] toSolve = {0};
            cusolverMgGetrf_bufferSize(handle, N, N, a, 1, 1, square, pivots, CUDA_R_32F, toFactor);
            cusolverMgGetrs_bufferSize(
                    handle, CUBLAS_OP_N, N, 1, a, 1, 1, square, pivots, b, 1, 1, vector, CUDA_R_32F, toSolve);
            long size = Math.max(toFactor[0], toSolve[0]);
            Pointer[] work = {gpu.allocate(size * Sizeof.FLOAT)};
            int[] info = {-1};
            cusolverMgGetrf(handle, N, N, a, 1, 1, square, pivots, CUDA_R_32F, work, size, Pointer.to(info));
            Expect.that(info[0] == 0 && pivots[0][0] == N, "the pivots are " + Arrays.toString(pivots[0]));
            cusolverMgGetrs(
                    handle,
                    CUBLAS_OP_N,
                    N,
                    1,
                    a,
                    1,
                    1,
                    square,
                    pivots,
                    b,
                    1,
                    1,
                    vector,
                    CUDA_R_32F,
                    work,
                    size,
                    Pointer.to(info));
            float[] solution = OnGpu.floats(b[0], N);
            for (int i = 0; i < N; i++) {
                Expect.near(i, solution[i], 1e-2, "x[" + i + "]");
            }
        }
        cusolverMgDestroyMatrixDesc(vector);
        cusolverMgDestroyMatrixDesc(square);
        cusolverMgDestroyGrid(grid);
        cusolverMgDestroy(handle);
    }
}
