// Calls into NVIDIA's libraries. Each routine is looked up on its first call, and a failure becomes an Error.
#pragma once

#include <cublas_v2.h>
#include <cuda.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <nvrtc.h>

#include <tuple>

#include "core/literal.hpp"
#include "core/loader.hpp"
#include "core/type.hpp"

namespace culvert::cuda {

// A routine's status type says which library it is in.
VendorLibrary& library_of(CUresult);
VendorLibrary& library_of(nvrtcResult);
VendorLibrary& library_of(cublasStatus_t);
VendorLibrary& library_of(cusparseStatus_t);
VendorLibrary& library_of(cusolverStatus_t);
VendorLibrary& library_of(curandStatus_t);

[[noreturn]] void raise(CUresult status, const char* routine);
[[noreturn]] void raise(nvrtcResult status, const char* routine);
[[noreturn]] void raise(cublasStatus_t status, const char* routine);
[[noreturn]] void raise(cusparseStatus_t status, const char* routine);
[[noreturn]] void raise(cusolverStatus_t status, const char* routine);
[[noreturn]] void raise(curandStatus_t status, const char* routine);

template <Literal Name, class Signature>
struct Routine;

template <Literal Name, class Status, class... Parameters>
struct Routine<Name, Status(Parameters...)> {
    /// Returns the status unchecked.
    static Status attempt(Parameters... arguments) {
        static auto* const function = library_of(Status{}).template function<Status(Parameters...)>(Name.c_str());
        return function(arguments...);
    }

    void operator()(Parameters... arguments) const {
        if (const Status status = attempt(arguments...); status != Status{}) [[unlikely]] {
            raise(status, Name.c_str());
        }
    }
};

// The headers rename many routines by macro, and the bare name is an older version. The second macro sees the real one.
#define CUDA(name) CULVERT_CUDA_ROUTINE(name)
#define CULVERT_CUDA_ROUTINE(name) (::culvert::cuda::Routine<#name, decltype(::name)>{})

/// Of a routine's forms for float32, float64, complex64 and complex128, the one for T.
template <class T, class... Forms>
constexpr auto form(Forms... forms) {
    return std::get<static_cast<int>(type_of<T>()) - CULVERT_FLOAT32>(std::tuple(forms...));
}

/// An address that becomes whichever pointer a routine wants.
struct Address {
    Address(const void* value) : value(const_cast<void*>(value)) {}  // NOLINT(google-explicit-constructor)

    template <class T>
    operator T*() const {  // NOLINT(google-explicit-constructor)
        return static_cast<T*>(value);
    }

    void* value;
};

inline CUdeviceptr device_pointer(const void* address) { return reinterpret_cast<CUdeviceptr>(address); }

inline cudaDataType data_type(Type type) {
    if (is_half(type)) return type == Type::float16 ? CUDA_R_16F : CUDA_R_16BF;
    return dispatch(type, []<class T>() { return form<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F); });
}

/// Owns a vendor's handle, which a routine fills through out().
template <class Handle, auto Destroy>
class Owned {
public:
    Owned() = default;
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;

    ~Owned() {
        if (handle_ != Handle{}) quietly([&] { Destroy.attempt(handle_); });
    }

    Handle* out() { return &handle_; }
    operator Handle() const { return handle_; }  // NOLINT(google-explicit-constructor)

private:
    Handle handle_{};
};

}  // namespace culvert::cuda
