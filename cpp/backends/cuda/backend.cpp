#include "backends/cuda/backend.hpp"

#include "backends/cuda/device/device.hpp"
#include "backends/cuda/device/exit.hpp"
#include "backends/cuda/device/inherited.hpp"
#include "backends/cuda/libraries/libraries.hpp"
#include "backends/cuda/programs/kernel.hpp"
#include "backends/cuda/toolkit/add_ons.hpp"
#include "backends/cuda/toolkit/release.hpp"
#include "runtime/device_registry.hpp"

namespace culvert::cuda {
namespace {

std::vector<std::shared_ptr<Device>> discover(const Backend& backend) {
    int version = 0;
    CUDA(cuDriverGetVersion)(&version);
    if (version < oldest_version) {
        fail(CULVERT_UNAVAILABLE, "the driver supports CUDA ", library_of(CUresult{}).version(),
             ", but Culvert needs CUDA 12.4; install driver 550 or later");
    }
    CUDA(cuInit)(0);
    int count = 0;
    CUDA(cuDeviceGetCount)(&count);
    std::vector<std::shared_ptr<Device>> devices;
    std::string problem = "the driver finds no GPU";
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        try {
            devices.push_back(std::make_shared<CudaDevice>(backend, ordinal));
        } catch (const Error& error) {
            problem = error.message;
        }
    }
    if (devices.empty()) fail(CULVERT_UNAVAILABLE, problem);
    stop_callbacks_at_exit();
    lose_in_children(devices);
    return devices;
}

// A library adds exit handlers when its first handle is made.
template <auto make>
std::unique_ptr<Extension> watching_exit(Queue& queue) {
    static std::atomic_flag watched;
    auto made = make(queue);
    if (!watched.test_and_set()) stop_callbacks_at_exit();
    return made;
}

// Many machines have a driver and no toolkit. Without NVRTC a GPU cannot so much as fill an array.
std::string shortcoming() {
    if (is_inherited()) return text("there is a GPU, but ", why_inherited);
    VendorLibrary& nvrtc = library_of(nvrtcResult{});
    return nvrtc.available() ? "" : text("there is a GPU, but NVRTC is missing: ", nvrtc.problem());
}

}  // namespace

void register_backend() {
    Backend backend{"cuda", discover, shortcoming};
    backend.libraries[CULVERT_LIBRARY_BLAS] = watching_exit<make_blas>;
    backend.libraries[CULVERT_LIBRARY_SPARSE] = watching_exit<make_sparse>;
    backend.libraries[CULVERT_LIBRARY_SOLVER] = watching_exit<make_solver>;
    backend.libraries[CULVERT_LIBRARY_RANDOM] = watching_exit<make_random>;
    backend.libraries[CULVERT_LIBRARY_FFT] = watching_exit<make_fft>;
    backend.libraries[CULVERT_LIBRARY_KERNEL] = make_kernels;
    vendor_libraries().insert(vendor_libraries().end(),
                              {&library_of(CUresult{}), &library_of(nvrtcResult{}), &library_of(cublasStatus_t{}),
                               &library_of(cusparseStatus_t{}), &library_of(cusolverStatus_t{}),
                               &library_of(curandStatus_t{}), &library_of(cufftResult{})});
#ifdef CULVERT_WITH_CUDNN
    backend.libraries[CULVERT_LIBRARY_DNN] = watching_exit<make_dnn>;
    vendor_libraries().push_back(&cudnn());
#endif
    for (VendorLibrary* library : add_on_libraries()) vendor_libraries().push_back(library);
    devices::register_backend(backend);
}

}  // namespace culvert::cuda
