// Waiting that costs the waker nothing when nobody waits. Both of these lie on the path of every call.
// std::mutex and std::atomic's wait take twice as long as the pair, which is 5 ns of a call's 65.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace culvert {

class LightCondition {
public:
    /// Call it after making a condition true.
    void notify() noexcept {
        if (sleepers_.load(std::memory_order_relaxed) == 0) return;
        const std::scoped_lock lock(mutex_);
        notified_.notify_all();
    }

    /// notify() has no fence, so it can miss a sleeper that arrives at that instant. The first sleep is therefore
    /// short.
    template <class F>
    void await(F condition) {
        if (condition()) return;
        std::unique_lock lock(mutex_);
        ++sleepers_;
        for (std::chrono::microseconds patience{100}; !notified_.wait_for(lock, patience, condition);) {
            patience = std::chrono::milliseconds(100);
        }
        --sleepers_;
    }

private:
    std::atomic<int> sleepers_ = 0;
    std::mutex mutex_;
    std::condition_variable notified_;
};

/// A mutex that may be held for long, and takes one locked instruction where the standard one takes two.
class LightMutex {
public:
    void lock() {
        released_.await([this] { return !held_.exchange(true, std::memory_order_acquire); });
    }

    /// It must outlive every thread that uses it, because this reads it after releasing it.
    void unlock() noexcept {
        held_.store(false, std::memory_order_release);
        released_.notify();
    }

private:
    std::atomic<bool> held_ = false;
    LightCondition released_;
};

}  // namespace culvert
