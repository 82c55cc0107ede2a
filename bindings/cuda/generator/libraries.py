"""The libraries that are bound: their headers, and what each language calls them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Library:
    key: str
    vendor: str  # Its name in Culvert's loader.
    includes: tuple[str, ...]  # The first is required.
    functions: str  # A pattern for the headers whose functions it binds.
    types: str  # The same for its types and constants.
    java: str
    csharp: str
    status: str  # The enumeration that its functions return.
    bad_value: str  # The statuses that stand for a call that the binding refuses.
    bad_handle: str
    switch: str = ""  # The key of the library whose exceptions switch it shares.

    @property
    def package(self) -> str:
        return self.java.rpartition(".")[0]

    @property
    def java_class(self) -> str:
        return self.java.rpartition(".")[2]

    @property
    def is_math(self) -> bool:
        return self.key not in ("driver", "runtime", "nvrtc")


def _solver(key: str, vendor: str, *includes: str) -> Library:
    """The parts of cuSOLVER are classes of their own in Java, and one class in C#."""
    headers = f"cusolver{key}.*" if key else "cusolver_common"
    return Library(
        f"cusolver{key}", vendor, includes, headers, headers, f"jcuda.jcusolver.JCusolver{key}", "Cusolver",
        "cusolverStatus_t", "CUSOLVER_STATUS_INVALID_VALUE", "CUSOLVER_STATUS_NOT_INITIALIZED",
        "cusolver" if key else "",
    )  # fmt: skip


# fmt: off
LIBRARIES = (
    Library("driver", "CUDA driver", ("cuda.h", "cudaGL.h", "cudaProfiler.h"),
            "cuda|cudaGL|cudaProfiler", "cuda|cudaGL|cudaProfiler",
            "jcuda.driver.JCudaDriver", "CudaDriver",
            "CUresult", "CUDA_ERROR_INVALID_VALUE", "CUDA_ERROR_INVALID_HANDLE"),
    Library("runtime", "CUDA runtime", ("cuda_runtime_api.h", "cuda_gl_interop.h", "cuda_profiler_api.h"),
            "cuda_runtime_api|cuda_gl_interop|cuda_profiler_api",
            "cuda_runtime_api|cuda_gl_interop|(driver|surface|texture|vector|library)_types|cuComplex",
            "jcuda.runtime.JCuda", "CudaRuntime",
            "cudaError_t", "cudaErrorInvalidValue", "cudaErrorInvalidResourceHandle"),
    Library("nvrtc", "NVRTC", ("nvrtc.h",), "nvrtc", "nvrtc",
            "jcuda.nvrtc.JNvrtc", "Nvrtc",
            "nvrtcResult", "NVRTC_ERROR_INVALID_INPUT", "NVRTC_ERROR_INVALID_PROGRAM"),
    Library("cublas", "cuBLAS", ("cublas_v2.h",), "cublas_api", "cublas_api",
            "jcuda.jcublas.JCublas2", "Cublas",
            "cublasStatus_t", "CUBLAS_STATUS_INVALID_VALUE", "CUBLAS_STATUS_NOT_INITIALIZED"),
    Library("legacy", "cuBLAS", ("cublas.h",), "cublas", "",
            "jcuda.jcublas.JCublas", "CublasLegacy",
            "cublasStatus_t", "CUBLAS_STATUS_INVALID_VALUE", "CUBLAS_STATUS_NOT_INITIALIZED"),
    Library("cusparse", "cuSPARSE", ("cusparse.h",), "cusparse", "cusparse",
            "jcuda.jcusparse.JCusparse", "Cusparse",
            "cusparseStatus_t", "CUSPARSE_STATUS_INVALID_VALUE", "CUSPARSE_STATUS_NOT_INITIALIZED"),
    _solver("", "cuSOLVER", "cusolverDn.h"),
    _solver("Dn", "cuSOLVER", "cusolverDn.h"),
    _solver("Sp", "cuSOLVER", "cusolverSp.h", "cusolverSp_LOWLEVEL_PREVIEW.h"),
    _solver("Rf", "cuSOLVER", "cusolverRf.h"),
    _solver("Mg", "cuSOLVER Mg", "cusolverMg.h"),
    Library("curand", "cuRAND", ("curand.h",), "curand", "curand",
            "jcuda.jcurand.JCurand", "Curand",
            "curandStatus_t", "CURAND_STATUS_OUT_OF_RANGE", "CURAND_STATUS_NOT_INITIALIZED"),
    Library("cudnn", "cuDNN", ("cudnn.h",), "cudnn.*", "cudnn.*",
            "jcuda.jcudnn.JCudnn", "Cudnn",
            "cudnnStatus_t", "CUDNN_STATUS_BAD_PARAM", "CUDNN_STATUS_NOT_INITIALIZED"),
    Library("cufft", "cuFFT", ("cufft.h", "cufftXt.h"), "cufft|cufftXt", "cufft|cufftXt|cudalibxt",
            "jcuda.jcufft.JCufft", "Cufft",
            "cufftResult", "CUFFT_INVALID_VALUE", "CUFFT_INVALID_PLAN"),
)
# fmt: on
