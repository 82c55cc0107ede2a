#include "backends/cpu/pool.hpp"

#include <algorithm>
#include <optional>

#include "log/log.hpp"
#include "os/host.hpp"
#include "os/host_vector.hpp"
#include "os/room.hpp"
#include "runtime/device.hpp"

namespace culvert::cpu {
namespace {

// malloc already reuses what is smaller.
constexpr int64_t large = int64_t{4} << 20;

// Blocks of sizes that never come again would otherwise pile up. When one is missing, the cache keeps this much, or
// what was once in use, or several such blocks.
constexpr int64_t least_cache = int64_t{256} << 20;

}  // namespace

class Pool::PooledBuffer final : public Buffer {
public:
    PooledBuffer(Pool& pool, Device& device, int64_t bytes, Memory kind) : Buffer(device, nullptr, bytes), pool_(pool) {
        // As on a GPU, mapped and managed memory do not count against the pool's limit.
        if (kind == Memory::device) charge_.emplace(device.pool_account, bytes);
        address_ = static_cast<std::byte*>(bytes >= large ? pool.take(bytes) : allocate_host(bytes));
        if (charge_) charge_->confirm();
    }
    PooledBuffer(const PooledBuffer&) = delete;
    PooledBuffer& operator=(const PooledBuffer&) = delete;
    ~PooledBuffer() override { bytes() >= large ? pool_.give_back(address_, bytes()) : free_host(address_, bytes()); }

private:
    Pool& pool_;
    std::optional<PoolAccount::Charge> charge_;
};

std::shared_ptr<Buffer> Pool::allocate(Device& device, int64_t bytes, Memory memory) {
    return std::make_shared<PooledBuffer>(*this, device, bytes, memory);
}

void* Pool::take(int64_t bytes) {
    std::unique_lock lock(mutex_);
    if (const auto kept = cache_.extract(bytes)) {
        cached_ -= bytes;
        return kept.mapped();
    }
    shrink_cache(std::max({least_cache, most_used_, 8 * std::min(bytes, held_)}));
    lock.unlock();
    // Linux grants more than it has, and kills the process that then uses it.
    if (bytes > free_memory() || !room::exists_for(bytes + room::margin)) {
        logs::debug("cpu has no room for ", Bytes{static_cast<double>(bytes)},
                    ", so it frees what its pool has cached, and tries again");
        trim();
    }
    if (const int64_t free = free_memory(); bytes > free) {
        fail(CULVERT_OUT_OF_MEMORY, "cannot allocate ", Bytes{static_cast<double>(bytes)}, " on cpu, which has ",
             Bytes{static_cast<double>(free)}, " free");
    }
    void* block = allocate_host(bytes);
    room::note_use();
    lock.lock();
    held_ += bytes;
    most_used_ = std::max(most_used_, held_ - cached_);
    return block;
}

void Pool::give_back(void* block, int64_t bytes) noexcept {
    bool kept = false;
    quietly([&] {
        const std::scoped_lock lock(mutex_);
        held_ -= bytes;
        if (cached_ + bytes > host::total_memory() / 16) return;
        cache_.emplace(bytes, block);
        cached_ += bytes;
        held_ += bytes;
        kept = true;
    });
    if (!kept) free_host(block, bytes);
}

void Pool::trim() {
    const std::scoped_lock lock(mutex_);
    shrink_cache(0);
    most_used_ = held_;
}

// The mutex is held. The smallest go first, since they cost least to make again.
void Pool::shrink_cache(int64_t most) {
    while (cached_ > most) {
        const auto smallest = cache_.extract(cache_.begin());
        free_host(smallest.mapped(), smallest.key());
        cached_ -= smallest.key();
        held_ -= smallest.key();
    }
}

int64_t Pool::cached_bytes() const {
    const std::scoped_lock lock(mutex_);
    return cached_;
}

// The system counts a page only once it is touched, and does not say which are. So what would be free with no pool is
// known to lie between its figure, and that plus the pool. The estimate stays put while it can, within a margin for
// noise.
int64_t Pool::free_memory() const {
    const int64_t reported = host::free_memory();
    const std::scoped_lock lock(mutex_);
    if (free_without_pool_ < reported - host::total_memory() / 64) free_without_pool_ = reported;
    free_without_pool_ = std::min(free_without_pool_, reported + held_);
    return std::max<int64_t>(free_without_pool_ - held_, 0);
}

}  // namespace culvert::cpu
