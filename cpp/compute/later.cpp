#include "compute/later.hpp"

#include "handles/options.hpp"
#include "os/forks.hpp"
#include "runtime/gate.hpp"

namespace culvert {
namespace {

thread_local Handle task_stream = 0;

// A task's own stream. The program's work runs between its construction and its end, and is no activity of Culvert's.
class TaskStream {
public:
    TaskStream(const tasks::Task& task, Context& context, const Marker* earlier_work) {
        const forks::Activity activity;
        const std::shared_ptr<Queue> queue = context.device().lease_queue();
        if (earlier_work != nullptr) {
            const Entered entered(queue->device);
            queue->wait(*earlier_work);
        }
        task_stream = context.add_stream(queue, true);
        queue_ = queue;
        queue->task = task.shared_from_this();
    }
    TaskStream(const TaskStream&) = delete;
    TaskStream& operator=(const TaskStream&) = delete;

    ~TaskStream() {
        const forks::Activity activity;
        if (const handles::Pin pin(std::exchange(task_stream, 0)); pin.get() != nullptr) pin.get()->close();
        std::exchange(queue_, nullptr)->task = nullptr;
    }

    void synchronize() const {
        const forks::Activity activity;
        Stream(nullptr, queue_, true).synchronize();
    }

private:
    std::shared_ptr<Queue> queue_;
};

}  // namespace

std::vector<tasks::Input> memory_of(const Object& object) {
    std::vector<tasks::Input> memory;
    object.visit_memory([&](Buffer& buffer, ByteRange range) { memory.push_back({buffer.shared_from_this(), range}); });
    return memory;
}

void continue_later(tasks::Task& task, const Stream& stream, std::vector<tasks::Input> memory,
                    std::function<void(Stream&)> work, Continuation then) {
    if (tasks::changing > 0) {
        std::vector<Access> reads;
        for (const tasks::Input& input : memory) reads.push_back({input.buffer.get(), input.range, false});
        tasks::await(gate::conflicting(reads));
    }
    auto on_the_side = [context = stream.shared_context(), function = ApiCall::function(), work = std::move(work)] {
        const forks::Activity activity;
        const ApiCall call(function, CallRecord::Kind::sequel);
        Stream side = Stream::aside(context);
        work(side);
    };
    task.start({.work = std::move(on_the_side), .memory = std::move(memory), .line = stream.lease()}, std::move(then));
}

Handle start_task(Stream& stream, std::vector<std::shared_ptr<Object>> inputs, const Object* changed,
                  std::function<void()> work) {
    stream.require_live("a task");
    tasks::Plan plan;
    for (size_t given = inputs.size(), k = 0; k < given; ++k) {
        if (inputs[k]->kind() != CULVERT_KIND_OPTIONS) continue;
        for (const Handle array : static_cast<SharedOptions&>(*inputs[k]).snapshot().arrays()) {
            if (const handles::Pin pin(array); pin.get() != nullptr) inputs.push_back(pin.get()->shared_from_this());
        }
    }
    // A factorization or a preconditioner is never changed, only replaced, and that waits for its users.
    for (const auto& input : inputs) {
        if (input->kind() == CULVERT_KIND_FACTORIZATION || input->kind() == CULVERT_KIND_PRECONDITIONER) continue;
        for (tasks::Input& part : memory_of(*input)) {
            part.is_changed = input.get() == changed;
            plan.memory.push_back(std::move(part));
        }
    }
    plan.objects = std::move(inputs);
    plan.changed = changed;
    const auto task = std::make_shared<tasks::Task>(stream.queue().task);
    const Entered entered(stream.queue().device.alive());
    plan.work = [&running = *task, context = stream.shared_context(), earlier = stream.queue().mark(Timing::untimed),
                 work = std::move(work)] {
        const TaskStream own(running, *context, earlier.get());
        work();
        own.synchronize();
    };
    const auto ticket = std::make_shared<tasks::Ticket>(task);
    const Handle handle = stream.adopt(ticket);
    if (const std::exception_ptr failure = failure_of([&] { task->start(std::move(plan), nullptr); })) {
        ticket->close();
        std::rethrow_exception(failure);
    }
    return handle;
}

Handle stream_of_task() { return task_stream; }

}  // namespace culvert
