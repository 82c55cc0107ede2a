#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace culvert {

/// What to do once some work is done. It gets the failure, or null.
using Continuation = std::function<void(std::exception_ptr)>;

/// A thread that runs tasks in order. It starts with its first task, and sleeps between them.
class Worker {
public:
    explicit Worker(const char* name) : name_(name) {}

    void post(std::function<void()> task);

    /// Waits for the tasks posted so far, unless it is called by one of them.
    void drain();

private:
    [[noreturn]] void serve();

    const char* name_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<void()>> tasks_;
    uint64_t posted_ = 0;
    uint64_t finished_ = 0;
    std::thread::id thread_;
};

/// Runs Culvert's own continuations: late frees, and the copies of asynchronous downloads.
Worker& housekeeping();

/// Runs users' callbacks, apart from the above so that a slow one cannot hold memory up.
Worker& callbacks();

}  // namespace culvert
