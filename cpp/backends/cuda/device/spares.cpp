#include "backends/cuda/device/spares.hpp"

#include "backends/cuda/device/queue.hpp"

namespace culvert::cuda {

std::byte* Spares::take(const CudaQueue& queue, int64_t bytes) {
    const std::scoped_lock lock(lock_);
    const auto found = std::find_if(kept_.rbegin(), kept_.rend(),
                                    [&](const Kept& block) { return block.bytes == bytes && block.queue == &queue; });
    if (found == kept_.rend()) return nullptr;
    std::byte* address = found->address;
    kept_.erase(std::next(found).base());
    bytes_ -= bytes;
    return address;
}

// A stream that the program holds may be captured at any time, and a free could not be queued on it then.
bool Spares::keep(CudaQueue& queue, std::byte* address, int64_t bytes) noexcept {
    {
        const std::scoped_lock lock(lock_);
        if (bytes > largest_block || queue.is_shared() || kept_.size() > most_blocks) return false;
        kept_.push_back({&queue, address, bytes});
        bytes_ += bytes;
        if (kept_.size() <= most_blocks && bytes_ <= most_bytes) return true;
    }
    queue.device.clean_up([&] {
        for (Kept old{}; (old = take_oldest(most_blocks, most_bytes)).address != nullptr;) old.queue->free(old.address);
    });
    return true;
}

void Spares::drop(CudaQueue& queue) {
    for (;;) {
        std::unique_lock lock(lock_);
        const auto found = std::ranges::find(kept_, &queue, &Kept::queue);
        if (found == kept_.end()) return;
        const Kept own = *found;
        kept_.erase(found);
        bytes_ -= own.bytes;
        lock.unlock();
        queue.free(own.address);
    }
}

void Spares::release() {
    for (Kept old{}; (old = take_oldest(0, 0)).address != nullptr;) {
        old.queue->free(old.address);
        old.queue->mark(Timing::untimed)->synchronize();
    }
}

Spares::Kept Spares::take_oldest(size_t blocks, int64_t bytes) {
    const std::scoped_lock lock(lock_);
    if (kept_.size() <= blocks && bytes_ <= bytes) return {};
    const Kept oldest = kept_.front();
    kept_.erase(kept_.begin());
    bytes_ -= oldest.bytes;
    return oldest;
}

}  // namespace culvert::cuda
