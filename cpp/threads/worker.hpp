#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>

namespace culvert {

/// What to do once some work is done. It gets the failure, or null.
using Continuation = std::function<void(std::exception_ptr)>;

/// A thread that runs tasks in order. It starts with its first task, and sleeps between them.
class Worker {
public:
    explicit Worker(const char* name) : name_(name) {}

    void post(std::function<void()> task);

    /// A function to be called at most once, which posts `call` with its arguments. All that can fail is done here, so
    /// it suits a destructor or a driver's callback, which has nobody to report to.
    template <class... Values, class F>
    auto relay(F call) {
        const auto values = std::make_shared<std::tuple<Values...>>();
        const auto task = std::make_shared<Tasks>(
            prepare([values, call = std::move(call)] { std::apply(call, std::exchange(*values, {})); }));
        return [this, values, task](const Values&... given) noexcept {
            *values = {given...};
            enqueue(*task);
        };
    }

    /// Waits for the tasks posted so far, unless it is called by one of them.
    void drain();

    /// The same, but gives up after a while. Returns whether they are done.
    bool drain_within(std::chrono::duration<double> patience);

    /// How many tasks are not yet done.
    [[nodiscard]] uint64_t backlog();

    /// Starts no more tasks, and gives the one that is running a moment to end.
    void halt();

private:
    using Tasks = std::list<std::function<void()>>;

    Tasks prepare(std::function<void()> task);
    void enqueue(Tasks& task) noexcept;
    [[noreturn]] void serve();

    const char* name_;
    std::mutex mutex_;
    std::condition_variable changed_;
    Tasks tasks_;
    uint64_t posted_ = 0;
    uint64_t finished_ = 0;
    bool halted_ = false;
    std::thread::id thread_;
};

/// Runs Culvert's own continuations: late frees, and the copies of asynchronous downloads.
Worker& housekeeping();

/// Runs users' callbacks, apart from the above so that a slow one cannot hold memory up.
Worker& callbacks();

/// Runs users' loggers, apart from both so that a slow one cannot hold a result up.
Worker& logging();

}  // namespace culvert
