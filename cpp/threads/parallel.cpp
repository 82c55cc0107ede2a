#include "threads/parallel.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "os/forks.hpp"
#include "os/room.hpp"
#include "os/signals.hpp"
#include "os/threads.hpp"
#include "threads/budget.hpp"
#include "threads/stop.hpp"

namespace culvert {
namespace {

// Waking a thread takes longer than a small loop, above all in a virtual machine. So a thread that is about to sleep
// first looks out for a moment.
template <class F>
void linger(F is_over) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(50);
    while (!is_over() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
}

class Job {
public:
    Job(int64_t count, const std::function<void(int64_t)>& task) : count_(count), task_(task) {}

    /// Takes tasks for as long as there are any and goes_on() holds. That may throw.
    template <class F>
    void work(F goes_on) noexcept {
        while (!is_dealt()) {
            int64_t index = count_;
            try {
                if (!goes_on()) return;
                index = next_++;
                if (index >= count_) return;
                task_(index);
            } catch (...) {
                next_ = count_;
                const std::scoped_lock lock(failure_mutex_);
                if (!failure_ || index < failed_index_) {
                    failure_ = std::current_exception();
                    failed_index_ = index;
                }
            }
        }
    }

    [[nodiscard]] bool is_dealt() const { return next_.load(std::memory_order_relaxed) >= count_; }

    void rethrow() const {
        if (failure_) std::rethrow_exception(failure_);
    }

    /// Set when its caller has been asked to stop.
    std::atomic<bool> is_stopped = false;

    // They change only under the pool's mutex.
    bool lacks_helpers = false;
    std::atomic<int> helpers = 0;
    std::condition_variable helpers_left;

private:
    int64_t count_;
    const std::function<void(int64_t)>& task_;
    std::atomic<int64_t> next_ = 0;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
    int64_t failed_index_ = 0;
};

struct OnBehalf final : stop::Source {
    explicit OnBehalf(const Job& job) : job(job) {}
    [[nodiscard]] bool is_raised() const noexcept override { return job.is_stopped.load(std::memory_order_relaxed); }

    const Job& job;
};

// A thread counts against the budget once, however deeply its loops are nested.
class Computing {
public:
    Computing() noexcept {
        if (depth++ == 0) ++threads_computing;
    }
    Computing(const Computing&) = delete;
    Computing& operator=(const Computing&) = delete;
    ~Computing() {
        if (--depth == 0) --threads_computing;
    }

private:
    static inline thread_local int depth = 0;
};

int room_in_budget() { return thread_budget() - threads_computing.load(std::memory_order_relaxed); }

class Pool {
public:
    void run(Job& job, int64_t helpers_wanted) {
        const Computing computing;
        helpers_wanted = std::min<int64_t>(helpers_wanted, thread_budget() - 1);
        const int64_t woken = std::min<int64_t>(helpers_wanted, room_in_budget());
        {
            const std::scoped_lock lock(mutex_);
            grow(helpers_wanted);
            job.lacks_helpers = woken < helpers_wanted;
            jobs_.push_back(&job);
            ++posted_;
        }
        if (woken >= thread_budget() - 1) {
            job_posted_.notify_all();
        } else {
            for (int64_t i = 0; i < std::max<int64_t>(woken, 1); ++i) job_posted_.notify_one();
        }
        job.work([] { return stop::heed(), true; });
        if (job.helpers > 0) job.is_stopped = stop::is_asked();
        linger([&] { return job.helpers == 0; });
        std::unique_lock lock(mutex_);
        std::erase(jobs_, &job);
        while (!job.helpers_left.wait_for(lock, stop::between_looks, [&] { return job.helpers == 0; })) {
            lock.unlock();
            job.is_stopped = stop::is_asked();
            lock.lock();
        }
    }

private:
    void grow(int64_t wanted) {
        try {
            for (; workers_ < wanted; ++workers_) {
                if (!room::exists_for(room::stack_bytes() + room::margin)) return;
                const SignalsBlocked blocked;
                std::thread([this] { serve(); }).detach();
            }
        } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): with no more threads, the caller works.
        }
    }

    [[noreturn]] void serve() {
        name_this_thread("culvert-worker");
        std::unique_lock lock(mutex_);
        for (;;) {
            job_posted_.wait(lock, [&] { return !jobs_.empty(); });
            // Nobody says when the budget has room again, which would slow the end of every loop.
            if (room_in_budget() <= 0) {
                job_posted_.wait_for(lock, std::chrono::milliseconds(2));
                continue;
            }
            Job* job = jobs_.front();
            ++job->helpers;
            {
                const Computing computing;
                // A job that was posted while the budget was spent has woken only one worker.
                if (job->lacks_helpers && room_in_budget() > 0) job_posted_.notify_one();
                lock.unlock();
                const OnBehalf behalf(*job);
                job->work([] { return room_in_budget() >= 0; });
            }
            lock.lock();
            if (job->is_dealt()) std::erase(jobs_, job);
            if (--job->helpers == 0) job->helpers_left.notify_one();
            if (!jobs_.empty()) continue;
            const uint64_t seen = posted_;
            lock.unlock();
            linger([&] { return posted_ != seen; });
            lock.lock();
        }
    }

    std::mutex mutex_;
    std::condition_variable job_posted_;
    std::vector<Job*> jobs_;
    std::atomic<uint64_t> posted_ = 0;
    int64_t workers_ = 0;
};

// Never destroyed: its threads outlive main. The child of a fork has none of them, and starts afresh.
Pool& pool() {
    static Pool* const one = [] {
        static forks::Hooks hooks{.in_child = [] { std::construct_at(&pool()); }};
        auto* made = new Pool;
        forks::add(hooks);
        return made;
    }();
    return *one;
}

}  // namespace

void parallel_for(int64_t count, const std::function<void(int64_t)>& task) {
    if (count <= 1 || thread_budget() == 1) {
        for (int64_t index = 0; index < count; ++index) {
            if (count > 1) stop::heed();
            task(index);
        }
        return;
    }
    Job job(count, task);
    pool().run(job, count - 1);
    job.rethrow();
}

void parallel_copy(void* target, const void* source, int64_t bytes) {
    parallel_ranges(bytes, int64_t{4} << 20, [&](int64_t begin, int64_t end) {
        std::memcpy(static_cast<char*>(target) + begin, static_cast<const char*>(source) + begin, end - begin);
    });
}

}  // namespace culvert
