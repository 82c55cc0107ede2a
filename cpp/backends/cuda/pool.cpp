#include "backends/cuda/pool.hpp"

#include "backends/cuda/queue.hpp"
#include "core/gate.hpp"

namespace culvert::cuda {
namespace {

class PooledBuffer final : public Buffer {
public:
    PooledBuffer(CudaQueue& origin, int64_t bytes) : Buffer(origin.device, nullptr, bytes), origin_(origin) {}
    PooledBuffer(const PooledBuffer&) = delete;
    PooledBuffer& operator=(const PooledBuffer&) = delete;

    ~PooledBuffer() override {
        if (address() != nullptr) quietly([&] { origin_.cuda_device().pool.release(*this, origin_); });
    }

    bool allocate_from(CUmemoryPool pool) {
        CUdeviceptr pointer = 0;
        const CUresult status = CUDA(cuMemAllocFromPoolAsync).attempt(&pointer, bytes(), pool, origin_.stream());
        if (status == CUDA_ERROR_OUT_OF_MEMORY) return false;
        if (status != CUDA_SUCCESS) raise(status, "cuMemAllocFromPoolAsync");
        address_ = std::bit_cast<std::byte*>(pointer);
        return true;
    }

private:
    CudaQueue& origin_;
};

}  // namespace

CUmemoryPool Pool::handle() {
    if (CUmemoryPool pool = pool_.load(std::memory_order_acquire)) return pool;
    const std::scoped_lock lock(mutex_);
    if (pool_ == nullptr) {
        CUmemPoolProps properties{};
        properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
        properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, device_.handle()};
        Owned<CUmemoryPool, CUDA(cuMemPoolDestroy)> pool;
        CUDA(cuMemPoolCreate)(pool.out(), &properties);
        // By default a pool gives its memory back at every synchronisation.
        cuuint64_t keep_all = UINT64_MAX;
        CUDA(cuMemPoolSetAttribute)(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keep_all);
        pool_ = std::exchange(*pool.out(), nullptr);
    }
    return pool_;
}

std::shared_ptr<Buffer> Pool::allocate(CudaQueue& queue, int64_t bytes) {
    auto buffer = std::make_shared<PooledBuffer>(queue, bytes);
    if (bytes == 0) return buffer;
    if (bytes <= device_.total_memory()) {
        if (buffer->allocate_from(handle())) return buffer;
        // Memory that was freed behind unfinished work can be handed back only once that work is done.
        CUDA(cuCtxSynchronize)();
        CUDA(cuMemPoolTrimTo)(handle(), 0);
        if (buffer->allocate_from(handle())) return buffer;
    }
    Error error(CULVERT_OUT_OF_MEMORY,
                text("cannot allocate ", Bytes{static_cast<double>(bytes)}, " on ", device_, ", which has ",
                     Bytes{static_cast<double>(device_.integer(CULVERT_DEVICE_FREE_MEMORY))}, " free"));
    error.vendor_code = CUDA_ERROR_OUT_OF_MEMORY;
    error.vendor_name = "CUDA_ERROR_OUT_OF_MEMORY";
    throw error;
}

void Pool::release(const Buffer& buffer, CudaQueue& origin) {
    const Entered entered(device_);
    Queue* last = buffer.uses.empty() ? &origin : buffer.uses.back().queue;
    const auto elsewhere = [&](const Use& use) {
        return use.queue != last && use.ticket > use.queue->timeline.completed();
    };
    if (std::ranges::any_of(buffer.uses, elsewhere)) {
        // A queue of the pool's own does the waiting, so that none of the users' is held up.
        try {
            const std::scoped_lock lock(mutex_);
            if (!reclaimer_) reclaimer_ = device_.lease_queue();
            for (const Use& use : buffer.uses) gate::follow(*reclaimer_, use);
            last = reclaimer_.get();
        } catch (const std::exception&) {
            // Waiting here is better than leaking.
            for (const Use& use : buffer.uses) use.queue->synchronize();
        }
    }
    CUDA(cuMemFreeAsync)(device_pointer(buffer.address()), static_cast<CudaQueue*>(last)->stream());
}

}  // namespace culvert::cuda
