#include "backends/cuda/vendor.hpp"

#include "backends/cuda/device.hpp"

namespace culvert::cuda {
namespace {

constexpr const char* install_toolkit = "install CUDA 13, or set CUDA_HOME to it";

template <class F>
std::string version_from(F property) {
    std::array<int, 3> parts{};
    for (const libraryPropertyType part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) property(part, &parts[part]);
    return text(parts[0], ".", parts[1], ".", parts[2]);
}

VendorLibrary* toolkit_library(const char* name, const char* file, std::string (*version)(),
                               std::vector<VendorLibrary*> needs = {}) {
    return new VendorLibrary({name, {file}, version, install_toolkit, true, std::move(needs)});
}

template <class Status>
const char* name_from(const char* function, Status status) {
    const char* name = library_of(status).template function<const char*(Status)>(function)(status);
    return name != nullptr ? name : "an unknown status";
}

// After any of these, only a new process can use the device.
bool is_sticky(CUresult status) {
    constexpr std::array sticky{214, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
    return std::ranges::count(sticky, static_cast<int>(status)) > 0;
}

Error vendor_error(int code, const char* name, const char* routine, bool out_of_memory) {
    Error error(out_of_memory ? CULVERT_OUT_OF_MEMORY : CULVERT_VENDOR_ERROR, text(routine, " failed with ", name));
    error.vendor_code = code;
    error.vendor_name = name;
    return error;
}

Error driver_error(CUresult status, const char* routine) {
    const char* name = nullptr;
    CUDA(cuGetErrorName).attempt(status, &name);
    return vendor_error(status, name != nullptr ? name : "an unknown status", routine,
                        status == CUDA_ERROR_OUT_OF_MEMORY);
}

void raise_if_lost(CUresult status, const char* routine) {
    const CudaDevice* device = is_sticky(status) ? CudaDevice::entered() : nullptr;
    if (device == nullptr) return;
    device->lose(driver_error(status, routine));
    device->alive();
}

// A library reports a poisoned context in its own vague terms, so the driver is asked.
[[noreturn]] void raise_from_library(int code, const char* name, const char* routine, bool out_of_memory) {
    raise_if_lost(CUDA(cuStreamQuery).attempt(CU_STREAM_LEGACY), routine);
    throw vendor_error(code, name, routine, out_of_memory);
}

}  // namespace

VendorLibrary& library_of(CUresult /*status*/) {
    static auto* const library = new VendorLibrary({
        .name = "CUDA driver",
        .files = {"libcuda.so.1"},
        .version =
            [] {
                int version = 0;
                CUDA(cuDriverGetVersion)(&version);
                return text(version / 1000, ".", version % 1000 / 10);
            },
        .remedy = "a GPU needs NVIDIA's driver, 580 or later",
    });
    return *library;
}

VendorLibrary& library_of(nvrtcResult /*status*/) {
    static auto* const library = toolkit_library("NVRTC", "libnvrtc.so.13", [] {
        int major = 0;
        int minor = 0;
        CUDA(nvrtcVersion)(&major, &minor);
        return text(major, ".", minor);
    });
    return *library;
}

VendorLibrary& library_of(cublasStatus_t /*status*/) {
    static auto* const library =
        toolkit_library("cuBLAS", "libcublas.so.13", [] { return version_from(CUDA(cublasGetProperty)); });
    return *library;
}

// CUDA 12's cuSPARSE has the same file name. Opening cuBLAS 13 first settles which install is meant.
VendorLibrary& library_of(cusparseStatus_t /*status*/) {
    static auto* const library =
        toolkit_library("cuSPARSE", "libcusparse.so.12", [] { return version_from(CUDA(cusparseGetProperty)); },
                        {&library_of(cublasStatus_t{})});
    return *library;
}

VendorLibrary& library_of(cusolverStatus_t /*status*/) {
    static auto* const library =
        toolkit_library("cuSOLVER", "libcusolver.so.12", [] { return version_from(CUDA(cusolverGetProperty)); },
                        {&library_of(cusparseStatus_t{})});
    return *library;
}

// Its file name is the same in every toolkit, so NVRTC 13 settles which install is meant.
VendorLibrary& library_of(curandStatus_t /*status*/) {
    static auto* const library =
        toolkit_library("cuRAND", "libcurand.so.10", [] { return version_from(CUDA(curandGetProperty)); },
                        {&library_of(nvrtcResult{})});
    return *library;
}

void raise(CUresult status, const char* routine) {
    raise_if_lost(status, routine);
    throw driver_error(status, routine);
}

void raise(nvrtcResult status, const char* routine) {
    throw vendor_error(status, name_from("nvrtcGetErrorString", status), routine, status == NVRTC_ERROR_OUT_OF_MEMORY);
}

void raise(cublasStatus_t status, const char* routine) {
    raise_from_library(status, name_from("cublasGetStatusName", status), routine, status == CUBLAS_STATUS_ALLOC_FAILED);
}

void raise(cusparseStatus_t status, const char* routine) {
    raise_from_library(status, name_from("cusparseGetErrorName", status), routine,
                       status == CUSPARSE_STATUS_ALLOC_FAILED);
}

// cuSOLVER has no routine that names a status.
void raise(cusolverStatus_t status, const char* routine) {
    constexpr std::array names{"SUCCESS",          "NOT_INITIALIZED", "ALLOC_FAILED",
                               "INVALID_VALUE",    "ARCH_MISMATCH",   "MAPPING_ERROR",
                               "EXECUTION_FAILED", "INTERNAL_ERROR",  "MATRIX_TYPE_NOT_SUPPORTED",
                               "NOT_SUPPORTED"};
    const std::string name =
        text("CUSOLVER_STATUS_", status < names.size() ? names[status] : text(static_cast<int>(status)));
    raise_from_library(status, name.c_str(), routine, status == CUSOLVER_STATUS_ALLOC_FAILED);
}

// Nor has cuRAND.
void raise(curandStatus_t status, const char* routine) {
    const std::map<int, const char*> names{
        {100, "VERSION_MISMATCH"}, {101, "NOT_INITIALIZED"},     {102, "ALLOCATION_FAILED"},
        {103, "TYPE_ERROR"},       {104, "OUT_OF_RANGE"},        {105, "LENGTH_NOT_MULTIPLE"},
        {201, "LAUNCH_FAILURE"},   {202, "PREEXISTING_FAILURE"}, {203, "INITIALIZATION_FAILED"},
        {204, "ARCH_MISMATCH"},    {999, "INTERNAL_ERROR"}};
    const std::string name =
        text("CURAND_STATUS_", names.contains(status) ? names.at(status) : text(static_cast<int>(status)));
    raise_from_library(status, name.c_str(), routine, status == CURAND_STATUS_ALLOCATION_FAILED);
}

}  // namespace culvert::cuda
