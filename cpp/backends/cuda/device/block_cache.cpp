#include "backends/cuda/device/block_cache.hpp"

#include "backends/cuda/toolkit/relaxed.hpp"

namespace culvert::cuda {
namespace {

// Eight sizes to each doubling, so that arrays of nearly one size share blocks. A large block wastes at most 2 MiB.
int64_t block_size(int64_t bytes) {
    const auto eighth = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(bytes)) / 8);
    const int64_t step = std::clamp<int64_t>(eighth, 512, int64_t{2} << 20);
    return divide_up(bytes, step) * step;
}

}  // namespace

std::byte* BlockCache::take(const Queue& queue, int64_t bytes) {
    const int64_t size = block_size(bytes);
    const Relaxed relaxed;
    {
        const std::scoped_lock lock(mutex_);
        const auto [first, last] = kept_.equal_range(size);
        const auto usable = std::find_if(first, last, [&](const auto& entry) {
            return entry.second.queue == &queue || entry.second.free_from->is_done();
        });
        if (usable != last) return kept_.extract(usable).mapped().address;
    }
    CUdeviceptr pointer = 0;
    const CUresult status = CUDA(cuMemAlloc).attempt(&pointer, size);
    if (status == CUDA_ERROR_OUT_OF_MEMORY) return nullptr;
    if (status != CUDA_SUCCESS) raise(status, "cuMemAlloc");
    reserved_ += size;
    return std::bit_cast<std::byte*>(pointer);
}

void BlockCache::give_back(Queue& queue, std::byte* address, int64_t bytes) {
    const auto keep = [&] {
        Kept block{address, &queue, queue.mark(Timing::untimed)};
        const std::scoped_lock lock(mutex_);
        kept_.emplace(block_size(bytes), std::move(block));
    };
    if (!failure_of(keep)) return;
    quietly([&] { queue.synchronize(); });
    release(address, bytes);
}

void BlockCache::release(std::byte* address, int64_t bytes) {
    reserved_ -= block_size(bytes);
    const Relaxed relaxed;
    CUDA(cuMemFree)(device_pointer(address));
}

void BlockCache::trim() {
    const Relaxed relaxed;
    const std::scoped_lock lock(mutex_);
    while (!kept_.empty()) {
        kept_.begin()->second.free_from->synchronize();
        const auto block = kept_.extract(kept_.begin());
        release(block.mapped().address, block.key());
    }
}

}  // namespace culvert::cuda
