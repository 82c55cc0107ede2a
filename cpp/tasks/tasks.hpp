// Work that goes on after the call that started it, on threads of Culvert's. A task sees its inputs as they were at
// that call, because whoever would change one waits until the task has ended. So does whoever would use what it
// changes.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "handles/object.hpp"
#include "threads/worker.hpp"

namespace culvert::tasks {

struct Input {
    std::shared_ptr<Buffer> buffer;
    ByteRange range;
    bool is_changed = false;
};

/// What a task is made of. All of it is let go before anyone hears that the task has ended.
struct Plan {
    std::function<void()> work;
    std::vector<Input> memory;

    /// Its work may use these by their handles, even once they are closed.
    std::vector<std::shared_ptr<Object>> objects;

    /// One of those that the work changes, or null.
    const Object* changed = nullptr;

    /// Tasks with the same line, which is a stream's queue, run in order and wait for no other. It may be null.
    std::shared_ptr<const void> line;
};

class Task : public std::enable_shared_from_this<Task> {
public:
    /// Cancelling `above`, which may be null, cancels this too.
    explicit Task(std::shared_ptr<const Task> above = nullptr) : above_(std::move(above)) {}

    /// `then` may be empty. If this fails, nothing will run.
    void start(Plan plan, Continuation then);

    /// Work that has not begun is skipped, and other work is asked to stop.
    void cancel() noexcept { is_cancelled_ = true; }

    /// Calls then(failure) once it has ended: at once, or on the task's thread.
    void on_end(Continuation then);

    /// Throws what the work threw.
    void await();

private:
    friend class Runner;

    std::shared_ptr<const Task> above_;
    std::atomic<bool> is_cancelled_ = false;

    // The runner's mutex guards these.
    Plan plan_;
    uint64_t number_ = 0;
    std::vector<uint64_t> lineage_;  // The lineage of the task that started it, and then its own number.
    std::vector<Continuation> continuations_;
    bool has_ended_ = false;
    std::exception_ptr failure_;
};

inline std::atomic<int64_t> unfinished = 0;

/// Those of them that change an object.
inline std::atomic<int64_t> changing = 0;

/// It lies on the path of every operation.
inline bool any() { return unfinished.load(std::memory_order_relaxed) > 0; }

using Filter = std::function<bool(const Plan&)>;

/// Whether `await` would have to wait.
bool is_awaited(const Filter& filter);

/// Waits for the tasks so far that pass a filter, which runs under a lock. The wait can be stopped.
void await(const Filter& filter);

/// Waits for those on a line.
inline void await_line(const void* line) {
    if (any()) await([&](const Plan& plan) { return plan.line.get() == line; });
}

/// Waits for those on any line.
inline void await_lines() {
    if (any()) await([](const Plan& plan) { return plan.line != nullptr; });
}

/// Waits for those that have an object among their inputs.
inline void await_users(const Object& object) {
    const auto is_it = [&](const std::shared_ptr<Object>& input) { return input.get() == &object; };
    if (any()) await([&](const Plan& plan) { return std::ranges::any_of(plan.objects, is_it); });
}

/// Waits for those that change it.
inline void await_changes(const Object& object) {
    if (changing.load(std::memory_order_relaxed) > 0) await([&](const Plan& plan) { return plan.changed == &object; });
}

/// What users hold. Closing it cancels the task.
class Ticket final : public Object {
public:
    static constexpr culvert_kind object_kind = CULVERT_KIND_TASK;

    explicit Ticket(std::shared_ptr<Task> task) : Object(object_kind), task(std::move(task)) {}
    ~Ticket() override { task->cancel(); }

    [[nodiscard]] std::string describe() const override { return "task"; }

    const std::shared_ptr<Task> task;
};

}  // namespace culvert::tasks
