#include "callback.hpp"
#include "compute/later.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

Pinned<tasks::Ticket> use(culvert_task handle) { return {bits(handle), "task"}; }

std::shared_ptr<Object> object_or_null(culvert_handle handle, const char* name) {
    const handles::Pin pin(bits(handle));
    if (pin.get() == nullptr && handle != nullptr) handles::refuse(bits(handle), nullptr, CULVERT_KIND_ANY, name);
    return pin.get() != nullptr ? pin.get()->shared_from_this() : nullptr;
}

}  // namespace

culvert_status culvert_task_start(culvert_stream stream, const culvert_handle* inputs, size_t count,
                                  culvert_handle changed, culvert_callback callback, void* user,
                                  culvert_release release, culvert_task* task) {
    return guard(library::runtime, __func__, [&] {
        const UserData held = hold(user, release);
        require(callback != nullptr, "callback is null");
        auto objects = each_of(inputs, count, "inputs", object_or_null);
        const Object* target = objects.emplace_back(object_or_null(changed, "changed")).get();
        std::erase(objects, nullptr);
        write(task, [&] {
            return start_task(*use(stream), std::move(objects), target,
                              [callback, held] { callback(held.get(), CULVERT_OK); });
        });
    });
}

culvert_status culvert_task_stream(culvert_stream* stream) {
    return give(library::runtime, __func__, stream, stream_of_task);
}

culvert_status culvert_task_latest(culvert_task* task) {
    return give(library::runtime, __func__, task, [] { return latest_task; });
}

void culvert_task_cancel(culvert_task task) {
    const forks::Activity activity;
    if (forks::is_torn()) return;
    const handles::Pin pin(bits(task));
    if (pin.get() != nullptr && pin.get()->kind() == CULVERT_KIND_TASK)
        static_cast<tasks::Ticket*>(pin.get())->task->cancel();
}

culvert_status culvert_task_synchronize(culvert_task task) {
    return guard(library::runtime, __func__, [&] {
        // The handle is let go first, so that closing it meanwhile cancels the task.
        const std::shared_ptr<tasks::Task> awaited = use(task)->task;
        awaited->await();
    });
}

culvert_status culvert_task_on_completion(culvert_task task, culvert_callback callback, void* user,
                                          culvert_release release) {
    return guard_async(library::runtime, __func__, callback, user, release,
                       [&](Continuation then) { use(task)->task->on_end(std::move(then)); });
}

culvert_status culvert_task_close(culvert_task task) {
    return guard(library::runtime, __func__, [&] { close(*use(task), "task"); });
}
