// The driver's small resources, each with an owner.
#pragma once

#include "backends/cuda/toolkit/vendor.hpp"
#include "runtime/queue.hpp"

namespace culvert::cuda {

class CudaDevice;
class CudaQueue;

/// The answer of a query.
inline bool is_ready(CUresult status, const char* routine) {
    if (status != CUDA_SUCCESS && status != CUDA_ERROR_NOT_READY) raise(status, routine);
    return status == CUDA_SUCCESS;
}

class Event final : public Marker {
public:
    explicit Event(Timing timing = Timing::untimed) {
        CUDA(cuEventCreate)(event_.out(), timing == Timing::timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING);
    }

    void record(CUstream stream) const { CUDA(cuEventRecord)(event_, stream); }
    void hold_up(CUstream stream) const { CUDA(cuStreamWaitEvent)(stream, event_, 0); }
    [[nodiscard]] bool is_done() const override { return is_ready(CUDA(cuEventQuery).attempt(event_), "cuEventQuery"); }

    /// Returns at once if it was never recorded.
    void synchronize() const override { CUDA(cuEventSynchronize)(event_); }

    [[nodiscard]] double seconds_since(const Marker& start) const override {
        float milliseconds = 0;
        // CUDA 13's header renames it to a second version, which drivers before 570 lack.
        constexpr Routine<Nvidia, "cuEventElapsedTime", decltype(::cuEventElapsedTime)> elapsed;
        elapsed(&milliseconds, static_cast<const Event&>(start).event_, event_);
        return milliseconds / 1e3;
    }

private:
    Owned<CUevent, CUDA(cuEventDestroy)> event_;
};

/// Page-locked host memory, which every device can use at the same address.
class PinnedMemory {
public:
    explicit PinnedMemory(int64_t bytes) {
        CUDA(cuMemHostAlloc)(memory_.out(), bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    }

    [[nodiscard]] std::byte* data() const { return Address(memory_); }

private:
    Owned<void*, CUDA(cuMemFreeHost)> memory_;
};

}  // namespace culvert::cuda
