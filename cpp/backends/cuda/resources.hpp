// The driver's small resources, each with an owner.
#pragma once

#include "backends/cuda/vendor.hpp"
#include "core/queue.hpp"

namespace culvert::cuda {

class CudaDevice;
class CudaQueue;

class Event final : public Marker {
public:
    Event() { CUDA(cuEventCreate)(event_.out(), CU_EVENT_DISABLE_TIMING); }

    void record(CUstream stream) const { CUDA(cuEventRecord)(event_, stream); }

    /// Returns at once if it was never recorded.
    void synchronize() const { CUDA(cuEventSynchronize)(event_); }

    [[nodiscard]] CUevent handle() const { return event_; }

private:
    Owned<CUevent, CUDA(cuEventDestroy)> event_;
};

/// Page-locked host memory, which every device can use at the same address.
class PinnedMemory {
public:
    explicit PinnedMemory(int64_t bytes) {
        CUDA(cuMemHostAlloc)(memory_.out(), bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    }

    [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(static_cast<void*>(memory_)); }

private:
    Owned<void*, CUDA(cuMemFreeHost)> memory_;
};

}  // namespace culvert::cuda
