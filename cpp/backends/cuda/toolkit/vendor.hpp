// Calls into the libraries of NVIDIA's toolkit.
#pragma once

#include <cublas_v2.h>
#include <cuda.h>
#include <cufftXt.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <nvrtc.h>

#include <tuple>

#include "base/type.hpp"
#include "loader/routine.hpp"

namespace culvert::cuda {

// A routine's status type says which library it is in.
VendorLibrary& library_of(CUresult);
VendorLibrary& library_of(nvrtcResult);
VendorLibrary& library_of(cublasStatus_t);
VendorLibrary& library_of(cusparseStatus_t);
VendorLibrary& library_of(cusolverStatus_t);
VendorLibrary& library_of(curandStatus_t);
VendorLibrary& library_of(cufftResult);

[[noreturn]] void raise(CUresult status, const char* routine);
[[noreturn]] void raise(nvrtcResult status, const char* routine);
[[noreturn]] void raise(cublasStatus_t status, const char* routine);
[[noreturn]] void raise(cusparseStatus_t status, const char* routine);
[[noreturn]] void raise(cusolverStatus_t status, const char* routine);
[[noreturn]] void raise(curandStatus_t status, const char* routine);
[[noreturn]] void raise(cufftResult status, const char* routine);

/// Throws a library's error, or that of the fault behind it.
[[noreturn]] void raise_from_library(Error error, const char* routine);

struct Nvidia {
    static VendorLibrary& library(auto status) { return library_of(status); }
    [[noreturn]] static void raise(auto status, const char* routine) { cuda::raise(status, routine); }
};

// The headers rename many routines by macro, and the bare name is an older version. The second macro sees the real one.
#define CUDA(name) CULVERT_CUDA_ROUTINE(name)
#define CULVERT_CUDA_ROUTINE(name) (::culvert::Routine<::culvert::cuda::Nvidia, #name, decltype(::name)>{})

/// Of a routine's forms for float32, float64, complex64 and complex128, the one for T.
template <class T, class... Forms>
constexpr auto form(Forms... forms) {
    return std::get<static_cast<int>(type_of<T>()) - CULVERT_FLOAT32>(std::tuple(forms...));
}

/// A library's version, from its routine that gives a property.
template <class F>
std::string version_from(F property) {
    std::array<int, 3> parts{};
    for (const libraryPropertyType part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) property(part, &parts[part]);
    return text(parts[0], ".", parts[1], ".", parts[2]);
}

inline CUdeviceptr device_pointer(const void* address) { return reinterpret_cast<CUdeviceptr>(address); }

inline cudaDataType data_type(Type type) {
    if (is_half(type)) return type == Type::float16 ? CUDA_R_16F : CUDA_R_16BF;
    return dispatch(type, []<class T>() { return form<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F); });
}

}  // namespace culvert::cuda
