#include "backends/cpu/backend.hpp"
#include "backends/opencl/backend.hpp"
#include "guard.hpp"
#include "io/npz/zip.hpp"
#include "io/zlib.hpp"
#include "solver/ordering/ordering.hpp"

#ifdef CULVERT_WITH_CUDA
#include "backends/cuda/backend.hpp"
#else
#include "runtime/device_registry.hpp"
#endif

namespace culvert::capi {

void start() {
    static Once started;
    started([] {
        // An earlier attempt may have run out of memory half way.
        vendor_libraries().clear();
#ifdef CULVERT_WITH_CUDA
        cuda::register_backend();
#else
        devices::register_backend({"cuda", [](const Backend&) -> std::vector<std::shared_ptr<Device> > {
                                       fail(CULVERT_UNAVAILABLE,
                                            "this build of Culvert was made without CUDA's headers");
                                   }});
#endif
        opencl::register_backend();
        cpu::register_backend(opencl::make_host_kernels);
        vendor_libraries().insert(vendor_libraries().end(), {&solver::metis(), &io::zlib(), &io::miniz()});
    });
}

}  // namespace culvert::capi
