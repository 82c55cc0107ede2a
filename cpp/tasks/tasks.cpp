#include "tasks/tasks.hpp"

#include <list>
#include <map>
#include <ranges>

#include "handles/handles.hpp"
#include "os/forks.hpp"
#include "os/room.hpp"
#include "os/threads.hpp"
#include "threads/budget.hpp"
#include "threads/stop.hpp"

namespace culvert::tasks {

// A task waits for those that started before it, and they get their threads in that order. It may also wait for the
// ones on a line, and for those that a task has started, so these go first and may take more threads.
class Runner {
public:
    void start(const std::shared_ptr<Task>& task, Plan plan, Continuation then) {
        task->continuations_.reserve(1);
        std::list<std::shared_ptr<Task>> entry{task};
        const int most_threads = std::max(16, 2 * thread_budget());
        if (current_ != nullptr) task->lineage_ = current_->lineage_;
        const std::scoped_lock lock(mutex_);
        task->number_ = task->lineage_.emplace_back(++started_);
        const bool is_urgent = plan.line || current_ != nullptr;
        const auto line = plan.line ? lines_.find(plan.line.get()) : lines_.end();
        const bool is_next = line == lines_.end();
        if (is_next && idle_ <= std::ssize(ready_) && threads_ < most_threads * (is_urgent ? 16 : 1)) add_thread();
        const auto place = unfinished_.emplace(task->number_, task.get()).first;
        if (const auto failure = failure_of([&] { is_next&& plan.line ? void(lines_[plan.line.get()]) : void(); })) {
            unfinished_.erase(place);
            std::rethrow_exception(failure);
        }
        // Either may hold the task, so it gets them only once nothing can fail.
        if (then) task->continuations_.push_back(std::move(then));
        task->plan_ = std::move(plan);
        ++unfinished;
        if (task->plan_.changed != nullptr) ++changing;
        if (!is_next) return line->second.splice(line->second.end(), entry);
        ready_.splice(is_urgent ? ready_.begin() : ready_.end(), entry);
        posted_.notify_one();
    }

    void on_end(Task& task, Continuation then) {
        std::unique_lock lock(mutex_);
        if (!task.has_ended_ && is_here(task)) return task.continuations_.push_back(std::move(then));
        lock.unlock();
        then(failure_of([&] { rethrow(task); }));
    }

    void await(const Task& task) {
        require(&task != current_, "a task cannot wait for itself");
        std::unique_lock lock(mutex_);
        wait_until(lock, [&] { return !is_here(task); });
        rethrow(task);
    }

    bool is_awaited(const Filter& filter) {
        const std::scoped_lock lock(mutex_);
        return latest(filter, started_) != 0;
    }

    void await(const Filter& filter) {
        std::unique_lock lock(mutex_);
        for (uint64_t number = latest(filter, started_); number != 0; number = latest(filter, number))
            wait_until(lock, [&] { return !unfinished_.contains(number); });
    }

private:
    using Tasks = std::list<std::shared_ptr<Task>>;

    struct Cancellation final : stop::Source {
        [[nodiscard]] bool is_raised() const noexcept override {
            const Task* task = current_;
            while (task != nullptr && !task->is_cancelled_) task = task->above_.get();
            return task != nullptr;
        }
    };

    [[nodiscard]] bool is_here(const Task& task) const {
        const auto found = unfinished_.find(task.number_);
        return found != unfinished_.end() && found->second == &task;
    }

    static void rethrow(const Task& task) {
        if (!task.has_ended_) fail(CULVERT_UNAVAILABLE, "the task runs in the process that this one was forked from");
        if (task.failure_) std::rethrow_exception(task.failure_);
    }

    // Whether the calling thread may wait for a task. What a task starts comes before that task's own end, and so
    // before all that started after it. No two can then wait for each other.
    static bool comes_first(const Task& task) {
        if (current_ == nullptr) return true;
        if (current_->plan_.line || task.plan_.line) return !current_->plan_.line;
        const auto [other, own] = std::ranges::mismatch(task.lineage_, current_->lineage_);
        return other != task.lineage_.end() && (own == current_->lineage_.end() || *other < *own);
    }

    // The number of the last task up to some number that the calling thread must wait for, or 0.
    [[nodiscard]] uint64_t latest(const Filter& filter, uint64_t last) const {
        for (const auto& [number, task] :
             std::ranges::subrange(unfinished_.begin(), unfinished_.upper_bound(last)) | std::views::reverse) {
            if (comes_first(*task) && filter(task->plan_)) return number;
        }
        return 0;
    }

    template <class F>
    void wait_until(std::unique_lock<std::mutex>& lock, F condition) {
        while (!ended_.wait_for(lock, stop::between_looks, condition)) {
            lock.unlock();
            stop::heed();
            lock.lock();
        }
    }

    // Any thread that is already there will get to the task.
    void add_thread() {
        const std::exception_ptr failure = failure_of([&] {
            room::require(room::stack_bytes() + room::margin, "a new thread");
            std::thread([this] { serve(); }).detach();
            ++threads_;
            ++idle_;
        });
        if (threads_ == 0) std::rethrow_exception(failure);
    }

    void serve() {
        name_this_thread("culvert-task");
        forks::serve_calls();
        std::unique_lock lock(mutex_);
        while (posted_.wait_for(lock, std::chrono::seconds(10), [&] { return !ready_.empty(); })) {
            std::shared_ptr<Task> task = std::move(ready_.front());
            ready_.pop_front();
            --idle_;
            lock.unlock();
            const std::exception_ptr failure = run(*task);
            const forks::Activity activity;
            end(*task, failure);
            task = nullptr;
            lock.lock();
        }
        --idle_;
        --threads_;
    }

    static std::exception_ptr run(Task& task) {
        current_ = &task;
        handles::spare(task.plan_.objects);
        std::exception_ptr failure = failure_of([&] {
            const Cancellation cancellation;
            if (cancellation.is_raised()) stop::obey();
            task.plan_.work();
        });
        handles::spare({});
        current_ = nullptr;
        return failure;
    }

    // Its continuations run before the next task of its line can, so they keep their order.
    void end(Task& task, const std::exception_ptr& failure) {
        std::unique_lock lock(mutex_);
        Plan plan = std::exchange(task.plan_, {.line = task.plan_.line});
        if (plan.changed != nullptr) --changing;
        lock.unlock();
        plan = {};
        lock.lock();
        task.failure_ = failure;
        task.has_ended_ = true;
        std::vector<Continuation> continuations = std::move(task.continuations_);
        lock.unlock();
        for (Continuation& then : continuations) quietly([&] { std::exchange(then, nullptr)(failure); });
        lock.lock();
        unfinished_.erase(task.number_);
        --unfinished;
        ++idle_;
        const std::shared_ptr<const void> key = std::move(task.plan_.line);
        if (const auto line = lines_.find(key.get()); line != lines_.end()) {
            line->second.empty() ? void(lines_.erase(line))
                                 : ready_.splice(ready_.begin(), line->second, line->second.begin());
        }
        ended_.notify_all();
        lock.unlock();
    }

    static inline thread_local const Task* current_ = nullptr;

    std::mutex mutex_;
    std::condition_variable posted_;
    std::condition_variable ended_;
    std::map<uint64_t, const Task*> unfinished_;
    Tasks ready_;
    std::map<const void*, Tasks> lines_;  // Those behind the one that is ready or running.
    uint64_t started_ = 0;
    int64_t threads_ = 0;
    int64_t idle_ = 0;
};

namespace {

// Never destroyed: its threads outlive main. The child of a fork starts afresh, and the tasks stay the parent's.
Runner& runner() {
    static Runner* const one = [] {
        static forks::Hooks hooks{.in_child = [] {
            std::construct_at(&runner());
            unfinished = changing = 0;
        }};
        auto* made = new Runner;
        forks::add(hooks);
        return made;
    }();
    return *one;
}

}  // namespace

void Task::on_end(Continuation then) { runner().on_end(*this, std::move(then)); }

void Task::await() { runner().await(*this); }

void Task::start(Plan plan, Continuation then) { runner().start(shared_from_this(), std::move(plan), std::move(then)); }

bool is_awaited(const Filter& filter) { return runner().is_awaited(filter); }

void await(const Filter& filter) { runner().await(filter); }

}  // namespace culvert::tasks
