#pragma once

#include <atomic>
#include <mutex>

namespace culvert {

/// Runs some work until it has succeeded once. std::call_once would pass an exception through glibc, whose unwinder is
/// not the one that is linked into this library, and that aborts the process.
class Once {
public:
    template <class F>
    void operator()(F&& work) {
        if (done_.load(std::memory_order_acquire)) return;
        const std::scoped_lock lock(mutex_);
        if (done_.load(std::memory_order_relaxed)) return;
        work();
        done_.store(true, std::memory_order_release);
    }

private:
    std::atomic<bool> done_ = false;
    std::mutex mutex_;
};

}  // namespace culvert
