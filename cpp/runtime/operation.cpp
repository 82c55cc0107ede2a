#include "runtime/operation.hpp"

#include "runtime/aliases.hpp"
#include "runtime/capture.hpp"
#include "runtime/fault.hpp"
#include "runtime/gate.hpp"
#include "threads/stop.hpp"

namespace culvert {

Coefficient Operation::read_any(const Scalar& scalar, Type type, const char* name) {
    if (scalar.array == nullptr) return {to_element(scalar.value, type, name)};
    const View& view = read(*scalar.array, name);
    require(view.size() == 1, name, " has shape ", view.shape, "; as a scalar it must have one element");
    require(view.type == type, name, " is ", view.type, " but must be ", type, ", like the arrays that it meets");
    return {.element = {}, .on_device = &view};
}

bool Operation::uses(const View& view) const {
    const ByteRange range = view.range();
    return std::ranges::any_of(queue_.accesses, [&](const Access& access) {
        return aliases::meet(*access.buffer, access.range, *view.buffer, range);
    });
}

void Operation::pass_gate() {
    if (queue_.is_recording()) {
        for (const Access& access : queue_.accesses) queue_.recording.note(access);
        gate::count_writes(queue_);
    } else {
        shared_ = gate::pass(queue_, ticket_);
        for (const Use& use : queue_.conflicts) queue_.alarms.inherit(use.queue->alarms, use.ticket, ticket_);
    }
}

// With no marker just here, the next queue to want these arrays would wait for all that this one has queued by then.
// That would undo a pipeline of two buffers.
// The CPU's work is done by now, so any later marker serves as well.
void Operation::leave_marker() noexcept {
    if (queue_.device.is_host()) return;
    quietly([&] { queue_.timeline.remember(ticket_, queue_.mark(Timing::untimed)); });
}

std::unique_ptr<Extension> Operation::make_extension(culvert_library library) {
    const Backend& backend = queue_.device.backend();
    const auto make = backend.libraries.at(library);
    if (make == nullptr) fail(CULVERT_UNSUPPORTED, "the ", backend.name, " back end lacks this operation");
    return make(queue_);
}

Block Operation::allocate(Type type, const Shape& shape, Layout layout, Memory memory) {
    const View view = View::packed(type, shape, layout);
    const bool padded = layout == Layout::pitched && view.rank() > 1 && view.size() > 0;
    return {view, queue().allocate(padded ? view.shape[0] * view.strides[0] * size_of(type) : view.bytes(), memory)};
}

void Operation::notify(Continuation then) {
    Queue& started = queue();
    started.notify([&started, ticket = ticket_, then = std::move(then)](const std::exception_ptr& failure) {
        if (failure) return then(failure);
        const std::exception_ptr fault = failure_of([&] { started.alarms.heed(ticket); });
        started.timeline.complete(ticket);
        then(fault);
    });
}

void Operation::make_way_for_tasks() {
    if (ticket_ != 0) return;
    stop::heed();
    if (queue_.is_recording() || (tasks::changing == 0 && std::ranges::none_of(queue_.accesses, &Access::write)))
        return;
    const std::vector<Access> accesses = queue_.accesses;
    const tasks::Filter in_the_way = gate::conflicting(accesses);
    if (tasks::is_awaited(in_the_way)) outside_turn([&] { tasks::await(in_the_way); });
}

void Operation::outside_turn(const std::function<void()>& work) {
    std::vector<Access> accesses = queue_.accesses;
    queue_.device.leave();
    queue_.mutex.unlock();
    const std::exception_ptr failure = failure_of(work);
    queue_.mutex.lock();
    queue_.device.enter();
    if (failure) std::rethrow_exception(failure);
    queue_.device.alive();
    take_turn();
    queue_.accesses = std::move(accesses);
}

void Operation::step_aside(const std::function<void()>& work, const Block& result) {
    const std::vector<Access> accesses = queue_.accesses;
    submit();
    ticket_ = 0;
    shared_ = is_timed_ = false;
    outside_turn(work);
    require_live("work that has callbacks");
    read(result, "the result");
    start();
    queue_.accesses = accesses;
}

void Operation::visit_declared(Device& device, const std::function<void(Operation&)>& declare,
                               const MemoryVisitor& visit) {
    Stream aside(nullptr, device.lease_queue(), true);
    Operation op(aside);
    declare(op);
    for (const Access& access : op.queue_.accesses) visit(*access.buffer, access.range);
}

// On the CPU the work is done by now, and it has heeded any request to stop.
Element Operation::collect() {
    if (!queue().device.is_host()) stop::heed();
    const ApiCall::Wait wait(queue_, nullptr);
    const Element element = queue_.collect();
    queue_.alarms.heed(ticket_);
    queue_.timeline.complete(ticket_ - 1);
    return element;
}

void Operation::synchronize() {
    if (!queue().device.is_host()) stop::heed();
    const ApiCall::Wait wait(queue_, nullptr);
    queue_.synchronize();
    queue_.alarms.heed(ticket_);
    queue_.timeline.complete(ticket_ - 1);
}

Block Operation::alarm() {
    const auto cleared = [&] {
        Block word = allocate(Type::int64, {alarm_words});
        queue_.clear(word);
        return word;
    };
    if (!queue().is_recording()) {
        capture::require_none(queue_, "a check of the values");
        return queue_.alarms.own(queue_, ticket_, cleared);
    }
    if (!queue_.recording.alarm.owner) queue_.recording.alarm = cleared();
    return queue_.recording.alarm;
}

void Operation::heed_own_alarm() {
    if (device().is_host() && !queue_.is_recording()) queue_.alarms.heed(ticket_);
}

}  // namespace culvert
