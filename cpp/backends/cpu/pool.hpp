#pragma once

#include <map>
#include <mutex>

#include "view/buffer.hpp"

namespace culvert::cpu {

/// The CPU's memory. Large blocks are kept for reuse, which spares their page faults.
class Pool {
public:
    std::shared_ptr<Buffer> allocate(Device& device, int64_t bytes, Memory memory);
    void trim();

    [[nodiscard]] int64_t cached_bytes() const;

    /// What the system has free, less the pool's pages that it has granted and not yet backed.
    [[nodiscard]] int64_t free_memory() const;

private:
    class PooledBuffer;

    void* take(int64_t bytes);
    void shrink_cache(int64_t most);
    void give_back(void* block, int64_t bytes) noexcept;

    mutable std::mutex mutex_;
    std::multimap<int64_t, void*> cache_;
    int64_t cached_ = 0;
    int64_t held_ = 0;  // In large blocks, cached or not.
    int64_t most_used_ = 0;
    mutable int64_t free_without_pool_ = 0;
};

}  // namespace culvert::cpu
