#include "core/worker.hpp"

#include <pthread.h>

#include "core/error.hpp"

namespace culvert {

void Worker::post(std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    if (thread_ == std::thread::id()) {
        std::thread thread([this] { serve(); });
        thread_ = thread.get_id();
        thread.detach();
    }
    tasks_.push_back(std::move(task));
    ++posted_;
    changed_.notify_all();
}

void Worker::drain() {
    std::unique_lock lock(mutex_);
    if (thread_ == std::this_thread::get_id()) return;
    changed_.wait(lock, [&, wanted = posted_] { return finished_ >= wanted; });
}

void Worker::serve() {
    pthread_setname_np(pthread_self(), name_);
    std::unique_lock lock(mutex_);
    for (;;) {
        changed_.wait(lock, [&] { return !tasks_.empty(); });
        std::function<void()> task = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();
        quietly(task);
        // What it captured may post more as it is destroyed.
        task = nullptr;
        lock.lock();
        ++finished_;
        changed_.notify_all();
    }
}

// Never destroyed: their threads outlive main.
Worker& housekeeping() {
    static auto* const worker = new Worker("culvert-upkeep");
    return *worker;
}

Worker& callbacks() {
    static auto* const worker = new Worker("culvert-notify");
    return *worker;
}

}  // namespace culvert
