#pragma once

#include <map>

#include "backends/cuda/toolkit/resources.hpp"

namespace culvert::cuda {

/// Stream-ordered memory for a GPU whose driver has no pools, as some virtual ones do not. A plain free waits for the
/// whole device, so freed blocks are kept for reuse until a trim. The device must be entered.
class BlockCache {
public:
    /// Returns null if there is no room.
    std::byte* take(const Queue& queue, int64_t bytes);

    /// The block is free behind the queue's work so far.
    void give_back(Queue& queue, std::byte* address, int64_t bytes);

    /// Returns to the driver a block that no work uses.
    void release(std::byte* address, int64_t bytes);

    void trim();
    [[nodiscard]] int64_t reserved_bytes() const { return reserved_; }

private:
    struct Kept {
        std::byte* address;
        const Queue* queue;
        std::shared_ptr<Marker> free_from;
    };

    std::mutex mutex_;
    std::multimap<int64_t, Kept> kept_;  // By size.
    std::atomic<int64_t> reserved_ = 0;
};

}  // namespace culvert::cuda
