#include "core/worker.hpp"

#include <pthread.h>
#include <unistd.h>

#include "core/error.hpp"

namespace culvert {

void Worker::post(std::function<void()> task) {
    Tasks prepared = prepare(std::move(task));
    enqueue(prepared);
}

Worker::Tasks Worker::prepare(std::function<void()> task) {
    Tasks prepared;
    prepared.push_back(std::move(task));
    const std::scoped_lock lock(mutex_);
    if (thread_ == std::thread::id()) {
        std::thread thread([this] { serve(); });
        thread_ = thread.get_id();
        thread.detach();
    }
    return prepared;
}

void Worker::enqueue(Tasks& task) noexcept {
    const std::scoped_lock lock(mutex_);
    posted_ += task.size();
    tasks_.splice(tasks_.end(), task);
    changed_.notify_all();
}

void Worker::drain() {
    std::unique_lock lock(mutex_);
    if (thread_ == std::this_thread::get_id()) return;
    changed_.wait(lock, [&, wanted = posted_] { return halted_ || finished_ >= wanted; });
}

void Worker::halt() {
    std::unique_lock lock(mutex_);
    if (std::exchange(halted_, true) || thread_ == std::this_thread::get_id()) return;
    // The task may be stuck in a runtime that has shut down.
    changed_.wait_for(lock, std::chrono::seconds(1), [&] { return finished_ + tasks_.size() == posted_; });
}

void Worker::serve() {
    pthread_setname_np(pthread_self(), name_);
    std::unique_lock lock(mutex_);
    for (;;) {
        changed_.wait(lock, [&] { return !halted_ && !tasks_.empty(); });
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

namespace {

const pid_t process = getpid();

// After the program's exit handlers, and before the libraries that Culvert opened are shut down under a task: OpenBLAS
// would wait for ever. The child of a fork has neither thread.
[[gnu::destructor]] void halt_workers() {
    if (getpid() != process) return;
    quietly([] {
        callbacks().halt();
        housekeeping().halt();
    });
}

}  // namespace
}  // namespace culvert
