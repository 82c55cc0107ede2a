#pragma once

#include "backends/cuda/resources.hpp"

namespace culvert::cuda {

/// A device's stream-ordered memory. It is Culvert's own pool, so that the program's default one keeps its settings.
class Pool {
public:
    explicit Pool(CudaDevice& device) : device_(device) {}

    std::shared_ptr<Buffer> allocate(CudaQueue& queue, int64_t bytes);

    /// Frees a buffer's memory once the work on it is done, and does not wait for that.
    void release(const Buffer& buffer, CudaQueue& origin);

private:
    CUmemoryPool handle();

    CudaDevice& device_;
    std::mutex mutex_;
    std::atomic<CUmemoryPool> pool_ = nullptr;
    std::shared_ptr<Queue> reclaimer_;
};

}  // namespace culvert::cuda
