#include "backends/cuda/pool.hpp"

#include "backends/cuda/queue.hpp"
#include "core/host.hpp"

namespace culvert::cuda {
namespace {

bool had_room(CUresult status, const char* routine) {
    if (status != CUDA_SUCCESS && status != CUDA_ERROR_OUT_OF_MEMORY) raise(status, routine);
    return status == CUDA_SUCCESS;
}

class PooledBuffer final : public Buffer {
public:
    PooledBuffer(CudaQueue& queue, int64_t bytes, CUmemoryPool pool)
        : Buffer(queue.device, nullptr, bytes), charge_(queue.device.pool_account, bytes) {
        CUdeviceptr pointer = 0;
        if (!had_room(CUDA(cuMemAllocFromPoolAsync).attempt(&pointer, bytes, pool, queue.live_stream()),
                      "cuMemAllocFromPoolAsync"))
            return;
        address_ = std::bit_cast<std::byte*>(pointer);
        charge_.confirm();
    }
    PooledBuffer(const PooledBuffer&) = delete;
    PooledBuffer& operator=(const PooledBuffer&) = delete;

    ~PooledBuffer() override {
        if (address_ == nullptr) return;
        device().clean_up([&] { static_cast<CudaQueue&>(device().join_uses(*this)).free(address_); });
    }

private:
    PoolAccount::Charge charge_;
};

// Mapped or managed memory. Freeing either waits for the whole device, so that is left to the housekeeping thread.
class SharedBuffer final : public Buffer {
public:
    /// `managed_total` is null for mapped memory.
    SharedBuffer(Device& device, int64_t bytes, std::atomic<int64_t>* managed_total)
        : Buffer(device, nullptr, bytes), managed_total_(managed_total) {
        if (managed_total == nullptr) {
            void* memory = nullptr;
            const CUresult status =
                CUDA(cuMemHostAlloc).attempt(&memory, bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
            if (had_room(status, "cuMemHostAlloc")) address_ = static_cast<std::byte*>(memory);
            return;
        }
        CUdeviceptr pointer = 0;
        if (!had_room(CUDA(cuMemAllocManaged).attempt(&pointer, bytes, CU_MEM_ATTACH_GLOBAL), "cuMemAllocManaged"))
            return;
        address_ = std::bit_cast<std::byte*>(pointer);
        *managed_total += bytes;
    }
    SharedBuffer(const SharedBuffer&) = delete;
    SharedBuffer& operator=(const SharedBuffer&) = delete;

    ~SharedBuffer() override {
        if (address_ == nullptr) return;
        device().after_uses(*this, [&owner = device(), address = address_, bytes = bytes(),
                                    total = managed_total_](const std::exception_ptr&) {
            if (total != nullptr) *total -= bytes;
            owner.clean_up([&] {
                // Otherwise a free here would break a capture that the program has open on another thread.
                CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
                const bool relaxed = CUDA(cuThreadExchangeStreamCaptureMode).attempt(&mode) == CUDA_SUCCESS;
                quietly([&] {
                    total == nullptr ? CUDA(cuMemFreeHost)(address) : CUDA(cuMemFree)(device_pointer(address));
                });
                if (relaxed) CUDA(cuThreadExchangeStreamCaptureMode)(&mode);
            });
        });
    }

private:
    std::atomic<int64_t>* managed_total_;
};

}  // namespace

CUmemoryPool Pool::handle() {
    if (CUmemoryPool pool = pool_.load(std::memory_order_acquire)) return pool;
    const std::scoped_lock lock(mutex_);
    if (pool_ == nullptr) {
        CUmemPoolProps properties{};
        properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
        properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, device_.ordinal()};
        Owned<CUmemoryPool, CUDA(cuMemPoolDestroy)> pool;
        CUDA(cuMemPoolCreate)(pool.out(), &properties);
        // By default a pool gives its memory back at every synchronisation.
        cuuint64_t keep_all = UINT64_MAX;
        CUDA(cuMemPoolSetAttribute)(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keep_all);
        pool_ = std::exchange(*pool.out(), nullptr);
    }
    return pool_;
}

std::shared_ptr<Buffer> Pool::attempt(CudaQueue& queue, int64_t bytes, Memory memory) {
    std::shared_ptr<Buffer> buffer;
    if (memory == Memory::device) {
        if (bytes <= device_.total_memory()) buffer = std::make_shared<PooledBuffer>(queue, bytes, handle());
    } else if (memory == Memory::mapped) {
        if (bytes <= host::free_memory()) buffer = std::make_shared<SharedBuffer>(device_, bytes, nullptr);
    } else {
        // The driver would grant any amount, and using more than the card holds can hang it. What has been granted
        // may not have moved in yet, so it is counted as well.
        const std::scoped_lock lock(mutex_);
        const bool fits = bytes <= device_.integer(CULVERT_DEVICE_FREE_MEMORY) - managed_bytes_;
        if (fits) buffer = std::make_shared<SharedBuffer>(device_, bytes, &managed_bytes_);
    }
    return buffer && buffer->address() != nullptr ? buffer : nullptr;
}

std::shared_ptr<Buffer> Pool::allocate(CudaQueue& queue, int64_t bytes, Memory memory) {
    if (bytes == 0) return std::make_shared<Buffer>(device_, nullptr, 0);
    if (auto buffer = attempt(queue, bytes, memory)) return buffer;
    device_.trim();
    if (auto buffer = attempt(queue, bytes, memory)) return buffer;

    int64_t free = memory == Memory::mapped ? host::free_memory() : device_.integer(CULVERT_DEVICE_FREE_MEMORY);
    if (memory == Memory::managed) free = std::max<int64_t>(free - managed_bytes_, 0);
    Error error(CULVERT_OUT_OF_MEMORY, text("cannot allocate ", Bytes{static_cast<double>(bytes)}, " on ",
                                            memory == Memory::mapped ? "the host" : device_.id(), ", which has ",
                                            Bytes{static_cast<double>(free)}, " free"));
    error.vendor_code = CUDA_ERROR_OUT_OF_MEMORY;
    error.vendor_name = "CUDA_ERROR_OUT_OF_MEMORY";
    throw error;
}

int64_t Pool::reserved_bytes() const {
    if (pool_ == nullptr) return 0;
    const Entered entered(device_.alive());
    cuuint64_t bytes = 0;
    CUDA(cuMemPoolGetAttribute)(pool_, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, &bytes);
    return static_cast<int64_t>(bytes);
}

void Pool::trim() const {
    if (pool_ != nullptr) CUDA(cuMemPoolTrimTo)(pool_, 0);
}

}  // namespace culvert::cuda
