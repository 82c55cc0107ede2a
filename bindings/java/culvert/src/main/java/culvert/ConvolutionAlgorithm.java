package culvert;

import culvert.flat.DnnApi;

/** A way to compute a convolution. */
public enum ConvolutionAlgorithm {
    /** A choice among the direct and GEMM algorithms, which keep full precision and keep a NaN local. */
    AUTO(DnnApi.CULVERT_ALGORITHM_AUTO),
    /** A matrix product, explicit or implicit. */
    GEMM(DnnApi.CULVERT_ALGORITHM_GEMM),
    /** By Fourier transforms, on cuda. It needs a stride of 1 and no dilation. */
    FFT(DnnApi.CULVERT_ALGORITHM_FFT),
    /** Winograd's, on cuda. It needs a 3×3 or 5×5 filter, a stride of 1 and no dilation. */
    WINOGRAD(DnnApi.CULVERT_ALGORITHM_WINOGRAD),
    /** Plain sums, on the CPU. */
    DIRECT(DnnApi.CULVERT_ALGORITHM_DIRECT),
    /** One from a newer native library. */
    UNKNOWN(-1);

    final int code;

    ConvolutionAlgorithm(int code) {
        this.code = code;
    }

    static ConvolutionAlgorithm of(long code) {
        return Calls.find(values(), value -> value.code == code, UNKNOWN);
    }
}
