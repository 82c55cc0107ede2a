#pragma once

#include <atomic>

#include "base/error.hpp"

namespace culvert {

/// How much of a device's pool is in use.
struct PoolAccount {
    /// Counts an allocation for as long as it lives. Refuses one past the limit.
    class Charge {
    public:
        Charge(PoolAccount& account, int64_t bytes) : account_(account), bytes_(bytes) {
            int64_t used = account.used.load();
            do {
                if (bytes <= account.limit - used) continue;
                fail(CULVERT_OUT_OF_MEMORY, "cannot allocate ", Bytes{static_cast<double>(bytes)}, ": the pool has ",
                     Bytes{static_cast<double>(used)}, " in use, and its limit is ",
                     Bytes{static_cast<double>(account.limit)});
            } while (!account.used.compare_exchange_weak(used, used + bytes));
        }
        Charge(const Charge&) = delete;
        Charge& operator=(const Charge&) = delete;
        ~Charge() { account_.used -= bytes_; }

        /// The allocation has succeeded, and so counts towards the peak.
        void confirm() const {
            const int64_t used = account_.used;
            int64_t peak = account_.peak;
            while (peak < used && !account_.peak.compare_exchange_weak(peak, used)) {
            }
        }

    private:
        PoolAccount& account_;
        int64_t bytes_;
    };

    std::atomic<int64_t> used = 0;
    std::atomic<int64_t> peak = 0;
    std::atomic<int64_t> limit = INT64_MAX;
};

}  // namespace culvert
