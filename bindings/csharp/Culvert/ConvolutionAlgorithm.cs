using Culvert.Flat;

namespace Culvert;

/// <summary>A way to compute a convolution.</summary>
public enum ConvolutionAlgorithm
{
    /// <summary>A choice among the direct and GEMM algorithms, which keep full precision and keep a NaN local.</summary>
    Auto = DnnApi.CULVERT_ALGORITHM_AUTO,

    /// <summary>A matrix product, explicit or implicit.</summary>
    Gemm = DnnApi.CULVERT_ALGORITHM_GEMM,

    /// <summary>By Fourier transforms, on cuda. It needs a stride of 1 and no dilation.</summary>
    Fft = DnnApi.CULVERT_ALGORITHM_FFT,

    /// <summary>Winograd's, on cuda. It needs a 3×3 or 5×5 filter, a stride of 1 and no dilation.</summary>
    Winograd = DnnApi.CULVERT_ALGORITHM_WINOGRAD,

    /// <summary>Plain sums, on the CPU.</summary>
    Direct = DnnApi.CULVERT_ALGORITHM_DIRECT,
}
