#pragma once

#include "backends/cuda/device/block_cache.hpp"
#include "backends/cuda/device/spares.hpp"

namespace culvert::cuda {

/// A device's memory. Device memory is stream-ordered, from a pool of Culvert's own, so that the program's default
/// one keeps its settings. Where the driver has no pools, a cache of blocks does the same.
class Pool {
public:
    explicit Pool(CudaDevice& device) : device_(device) {}

    std::shared_ptr<Buffer> allocate(CudaQueue& queue, int64_t bytes, Memory memory);

    /// Device memory that can be done without. It is null unless there is room at once.
    std::shared_ptr<Buffer> try_allocate(CudaQueue& queue, int64_t bytes);

    /// Lets another GPU read this pool directly, if it can reach it. Otherwise the driver copies through the host.
    void open_to(const CudaDevice& peer);

    [[nodiscard]] int64_t reserved_bytes() const;
    void trim();

    Spares spares;

private:
    class PooledBuffer;

    CUmemoryPool handle();

    /// Whether a kind of memory is the host's, page-locked.
    [[nodiscard]] bool is_on_host(Memory memory) const;

    /// Returns null if there is no room.
    std::shared_ptr<Buffer> attempt(CudaQueue& queue, int64_t bytes, Memory memory);

    CudaDevice& device_;
    std::mutex mutex_;
    std::atomic<CUmemoryPool> pool_ = nullptr;
    std::atomic<int64_t> managed_bytes_ = 0;
    BlockCache blocks_;
    std::vector<int> peers_;  // The ordinals of those that have asked.
};

}  // namespace culvert::cuda
