// A stream's work that runs as a task.
#pragma once

#include "runtime/operation.hpp"

namespace culvert {

/// What an object holds, as the inputs of a task.
std::vector<tasks::Input> memory_of(const Object& object);

/// Does the rest of a call on the CPU, in order with the stream's other such work. work(side) gets a passing stream.
void continue_later(tasks::Task& task, const Stream& stream, std::vector<tasks::Input> memory,
                    std::function<void(Stream&)> work, Continuation then);

/// Starts a program's own work, as culvert_task_start describes. `changed` is null, or one of the inputs.
Handle start_task(Stream& stream, std::vector<std::shared_ptr<Object>> inputs, const Object* changed,
                  std::function<void()> work);

/// The stream of such a task, on its thread, and elsewhere 0.
Handle stream_of_task();

}  // namespace culvert
