package jcuda.jcublas;

import jcuda.cudaDataType;

/** What {@link JCublas2} needs that no rule gives. */
final class JCublas2Forms {
    private JCublas2Forms() {}

    /** With the counts as JCuda has them. */
    public static int cublasGetVectorAsync_64(
            int n,
            int elemSize,
            jcuda.Pointer x,
            int incx,
            jcuda.Pointer y,
            int incy,
            jcuda.runtime.cudaStream_t stream) {
        return JCublas2.cublasGetVectorAsync_64((long) n, elemSize, x, incx, y, incy, stream);
    }

    /** JCuda's GemmEx functions take a data type where C has a compute type. Their values differ, so either serves. */
    static int computeType(cublasHandle handle, int type) {
        int plain =
                switch (type) {
                    case cudaDataType.CUDA_R_16F -> cublasComputeType.CUBLAS_COMPUTE_16F;
                    case cudaDataType.CUDA_R_32F, cudaDataType.CUDA_C_32F -> cublasComputeType.CUBLAS_COMPUTE_32F;
                    case cudaDataType.CUDA_R_64F, cudaDataType.CUDA_C_64F -> cublasComputeType.CUBLAS_COMPUTE_64F;
                    case cudaDataType.CUDA_R_32I -> cublasComputeType.CUBLAS_COMPUTE_32I;
                    default -> type;
                };
        if (plain == type) {
            return type;
        }
        int[] mode = {0};
        JCublas2.cublasGetMathMode(handle, mode);
        // The pedantic form of each compute type is the next value.
        return (mode[0] & 0xf) == cublasMath.CUBLAS_PEDANTIC_MATH ? plain + 1 : plain;
    }
}
