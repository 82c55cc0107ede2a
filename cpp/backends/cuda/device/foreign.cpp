#include "backends/cuda/device/foreign.hpp"

#include <map>

#include "backends/cuda/device/staging.hpp"
#include "backends/cuda/toolkit/install.hpp"

namespace culvert::cuda::foreign {
namespace {

// Below this, one thread of the driver's is as fast.
constexpr int64_t smallest_staged = int64_t{2} << 20;

// Null where the stream has none, or there is no driver.
CUcontext context_of(CUstream stream) {
    CUcontext context = nullptr;
    const bool known =
        library_of(CUresult{}).available() && CUDA(cuStreamGetCtx).attempt(stream, &context) == CUDA_SUCCESS;
    return known ? context : nullptr;
}

// The caller may destroy or reset a context at any time, which frees the lanes' memory and events. Only its id shows
// that, so each id has lanes of its own, and those of a dead one are never touched again.
Staging& staging_for(CUcontext context) {
    struct Known {
        std::mutex mutex;
        std::map<unsigned long long, Staging> by_id;
    };
    static auto* const known = new Known;
    unsigned long long id = 0;
    CUDA(cuCtxGetId)(context, &id);
    const std::scoped_lock lock(known->mutex);
    return known->by_id[id];
}

struct Allocation {
    int type = 0;  // A CUmemorytype, or 0 for memory that CUDA does not know.
    int managed = 0;
    CUdeviceptr start = 0;
    size_t bytes = 0;
};

Allocation allocation_at(const void* address) {
    Allocation found;
    std::array keys{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                    CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    std::array<void*, keys.size()> values{&found.type, &found.managed, &found.start, &found.bytes};
    const CUresult status =
        CUDA(cuPointerGetAttributes).attempt(keys.size(), keys.data(), values.data(), device_pointer(address));
    return status == CUDA_SUCCESS ? found : Allocation{};
}

bool is_device_range(const void* address, int64_t bytes) {
    const Allocation found = allocation_at(address);
    return found.type == CU_MEMORYTYPE_DEVICE && found.managed == 0 &&
           static_cast<size_t>(bytes) <= found.start + found.bytes - device_pointer(address);
}

bool is_pageable(const HostMemory& memory) {
    const std::byte* start = nullptr;
    memory.in_pieces([&](const std::byte* host, int64_t /*offset*/, int64_t /*bytes*/) { start = host; });
    return allocation_at(start).type == 0;
}

template <class F>
bool staged(void* native, const void* address, const HostMemory& host, F copy) {
    auto* const stream = static_cast<CUstream>(native);
    // The per-thread default stream would be another one on each thread of the copy.
    if (host.bytes() < smallest_staged || stream == CU_STREAM_PER_THREAD) return false;
    CUcontext context = context_of(stream);
    if (context == nullptr || is_capturing(stream)) return false;
    const Pushed pushed(context);
    if (!is_device_range(address, host.bytes()) || !is_pageable(host)) return false;
    copy(staging_for(context), stream);
    CUDA(cuStreamSynchronize)(stream);
    return true;
}

}  // namespace

// The driver gives a routine a new symbol when its signature changes. The toolkit's libraries do not.
void admit(const VendorLibrary& library) {
    const auto locate = library.description().locate;
    if ((locate != search_toolkit && locate != search_beside_toolkit) || release() == CUDA_VERSION / 1000) return;
    fail(CULVERT_UNAVAILABLE, library.name(), " is missing: raw calls need CUDA 13, and Culvert is using CUDA ",
         release(), "; install CUDA 13, and driver 580 or later");
}

bool is_capturing(void* stream) {
    if (!library_of(CUresult{}).available()) return false;
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    const CUresult result = CUDA(cuStreamIsCapturing).attempt(static_cast<CUstream>(stream), &status);
    return result == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT || status != CU_STREAM_CAPTURE_STATUS_NONE;
}

void wait(void* stream) {
    auto* const native = static_cast<CUstream>(stream);
    if (context_of(native) != nullptr) CUDA(cuStreamSynchronize)(native);
}

bool upload(void* stream, const HostMemory& source, void* target) {
    return staged(stream, target, source, [&](Staging& staging, CUstream native) {
        staging.upload(native, source, static_cast<std::byte*>(target));
    });
}

bool download(void* stream, const void* source, const HostMemory& target) {
    return staged(stream, source, target, [&](Staging& staging, CUstream native) {
        staging.download(native, static_cast<const std::byte*>(source), target);
    });
}

}  // namespace culvert::cuda::foreign
