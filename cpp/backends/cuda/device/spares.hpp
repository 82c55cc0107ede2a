#pragma once

#include <vector>

#include "backends/cuda/toolkit/resources.hpp"
#include "base/spin_lock.hpp"

namespace culvert::cuda {

/// The blocks that were last freed, each kept for the queue that used it. A loop asks for the same sizes again, and the
/// driver's own allocation and free take a third as long as a launch.
class Spares {
public:
    Spares() { kept_.reserve(most_blocks + 1); }

    /// Returns null if the queue has none of that size.
    std::byte* take(const CudaQueue& queue, int64_t bytes);

    /// The block is free behind the queue's work so far. Returns false if it is too large to keep. This may free older
    /// ones.
    bool keep(CudaQueue& queue, std::byte* address, int64_t bytes) noexcept;

    /// Frees a queue's own, behind its work. The device must be entered.
    void drop(CudaQueue& queue);

    /// Gives them all back to the driver's pool, and waits for that. The device must be entered.
    void release();

private:
    static constexpr size_t most_blocks = 64;
    static constexpr int64_t largest_block = int64_t{64} << 20;
    static constexpr int64_t most_bytes = int64_t{256} << 20;

    struct Kept {
        CudaQueue* queue;
        std::byte* address;
        int64_t bytes;
    };

    /// Removes the oldest if there are more than some limits allow. Otherwise the address is null.
    Kept take_oldest(size_t blocks, int64_t bytes);

    SpinLock lock_;
    std::vector<Kept> kept_;  // The oldest comes first.
    int64_t bytes_ = 0;
};

}  // namespace culvert::cuda
