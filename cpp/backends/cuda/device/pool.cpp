#include "backends/cuda/device/pool.hpp"

#include "backends/cuda/device/queue.hpp"
#include "backends/cuda/toolkit/relaxed.hpp"
#include "log/log.hpp"
#include "os/host.hpp"

namespace culvert::cuda {
namespace {

bool had_room(CUresult status, const char* routine) {
    if (status != CUDA_SUCCESS && status != CUDA_ERROR_OUT_OF_MEMORY) raise(status, routine);
    return status == CUDA_SUCCESS;
}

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
                const Relaxed relaxed;
                total == nullptr ? CUDA(cuMemFreeHost)(address) : CUDA(cuMemFree)(device_pointer(address));
            });
        });
    }

private:
    std::atomic<int64_t>* managed_total_;
};

}  // namespace

class Pool::PooledBuffer final : public Buffer {
public:
    PooledBuffer(Pool& pool, CudaQueue& queue, int64_t bytes)
        : Buffer(queue.device, nullptr, bytes), pool_(pool), charge_(queue.device.pool_account, bytes) {
        CUdeviceptr pointer = 0;
        address_ = pool.device_.has_pools() ? pool.spares.take(queue, bytes) : pool.blocks_.take(queue, bytes);
        if (address_ == nullptr && pool.device_.has_pools() &&
            had_room(CUDA(cuMemAllocFromPoolAsync).attempt(&pointer, bytes, pool.handle(), queue.live_stream()),
                     "cuMemAllocFromPoolAsync")) {
            address_ = std::bit_cast<std::byte*>(pointer);
        }
        if (address_ != nullptr) charge_.confirm();
    }
    PooledBuffer(const PooledBuffer&) = delete;
    PooledBuffer& operator=(const PooledBuffer&) = delete;

    ~PooledBuffer() override {
        if (address_ == nullptr) return;
        if (std::ranges::any_of(uses, [](const Use& use) { return capture::is_open(*use.queue); })) {
            free_outside_streams();
            return;
        }
        if (Queue* only = sole_user(); only != nullptr && pool_.device_.has_pools() &&
                                       pool_.spares.keep(static_cast<CudaQueue&>(*only), address_, bytes()))
            return;
        device().clean_up([&] {
            auto& last = static_cast<CudaQueue&>(device().join_uses(*this));
            pool_.device_.has_pools() ? last.free(address_) : pool_.blocks_.give_back(last, address_, bytes());
        });
    }

private:
    // The queue that used it last, unless another may still be using it.
    [[nodiscard]] Queue* sole_user() const {
        Queue* last = uses.empty() ? nullptr : uses.back().queue;
        return std::ranges::any_of(uses, [&](const Use& use) { return use.queue != last && is_pending(use); }) ? nullptr
                                                                                                               : last;
    }

    // A free on a stream that is being captured would become part of the graph.
    void free_outside_streams() {
        device().after_uses(*this, [&pool = pool_, address = address_, bytes = bytes()](const std::exception_ptr&) {
            pool.device_.clean_up([&] {
                const Relaxed relaxed;
                pool.device_.has_pools() ? CUDA(cuMemFree)(device_pointer(address))
                                         : pool.blocks_.release(address, bytes);
            });
        });
    }

    Pool& pool_;
    PoolAccount::Charge charge_;
};

// A host view of managed memory is safe only where the host may touch it at any time. Mapped memory always is.
bool Pool::is_on_host(Memory memory) const {
    return memory == Memory::mapped || (memory == Memory::managed && !device_.shares_managed_memory());
}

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
        if (bytes <= device_.total_memory()) buffer = std::make_shared<PooledBuffer>(*this, queue, bytes);
    } else if (is_on_host(memory)) {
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
    logs::debug(device_, " has no room for ", Bytes{static_cast<double>(bytes)},
                ", so it waits for its work, frees what its pool has cached, and tries again");
    device_.trim();
    if (auto buffer = attempt(queue, bytes, memory)) return buffer;

    int64_t free = is_on_host(memory) ? host::free_memory() : device_.integer(CULVERT_DEVICE_FREE_MEMORY);
    if (memory == Memory::managed) free = std::max<int64_t>(free - managed_bytes_, 0);
    Error error(CULVERT_OUT_OF_MEMORY, text("cannot allocate ", Bytes{static_cast<double>(bytes)}, " on ",
                                            is_on_host(memory) ? "the host" : device_.id(), ", which has ",
                                            Bytes{static_cast<double>(free)}, " free"));
    error.vendor_code = CUDA_ERROR_OUT_OF_MEMORY;
    error.vendor_name = "CUDA_ERROR_OUT_OF_MEMORY";
    throw error;
}

std::shared_ptr<Buffer> Pool::try_allocate(CudaQueue& queue, int64_t bytes) {
    // Under a limit it could take the room of another thread's array.
    return device_.pool_account.limit == INT64_MAX ? attempt(queue, bytes, Memory::device) : nullptr;
}

void Pool::open_to(const CudaDevice& peer) {
    const std::scoped_lock lock(mutex_);
    if (pool_ == nullptr || std::ranges::count(peers_, peer.ordinal()) > 0) return;
    peers_.push_back(peer.ordinal());
    std::array<CUdevice, 2> both{};
    CUDA(cuDeviceGet)(both.data(), peer.ordinal());
    CUDA(cuDeviceGet)(&both[1], device_.ordinal());
    int reaches = 0;
    CUDA(cuDeviceCanAccessPeer)(&reaches, both[0], both[1]);
    const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, peer.ordinal()}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    // A GPU has room for only so many peers, and the copy works without.
    if (reaches != 0) std::ignore = CUDA(cuMemPoolSetAccess).attempt(pool_, &access, 1);
}

int64_t Pool::reserved_bytes() const {
    if (pool_ == nullptr) return blocks_.reserved_bytes();
    const Entered entered(device_.alive());
    cuuint64_t bytes = 0;
    CUDA(cuMemPoolGetAttribute)(pool_, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, &bytes);
    return static_cast<int64_t>(bytes);
}

void Pool::trim() {
    if (!device_.has_pools()) blocks_.trim();
    spares.release();
    if (pool_ != nullptr) CUDA(cuMemPoolTrimTo)(pool_, 0);
}

}  // namespace culvert::cuda
