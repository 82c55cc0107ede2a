#include "runtime/event.hpp"

#include "runtime/operation.hpp"

namespace culvert {

Event::Event(Stream& stream) : Object(object_kind), queue_(stream.queue()), device_(queue_.device) {
    tasks::await_line(&queue_);
    Operation op(stream);
    op.require_live("an event");
    marker_ = op.queue().mark(Timing::timed);
    ticket_ = queue_.timeline.issued();
}

bool Event::is_done() const {
    const Entered entered(device_.alive());
    return marker_->is_done();
}

void Event::synchronize() const {
    const std::shared_ptr<Object> context = ApiCall::is_followed() ? owner() : nullptr;
    const ApiCall::Wait wait(queue_, static_cast<Context*>(context.get()));
    const Entered entered(device_.alive());
    marker_->synchronize();
    queue_.alarms.heed(ticket_);
}

double Event::seconds_since(const Event& start) const {
    require(&start.device_ == &device_, "start is on ", start.device_, " but end is on ", device_);
    start.synchronize();
    synchronize();
    const Entered entered(device_);
    return marker_->seconds_since(*start.marker_);
}

void Event::on_completion(Continuation then) const {
    const std::shared_ptr<Queue> queue = device_.lease_queue();
    const Entered entered(device_);
    queue->wait(*marker_);
    queue->notify(
        [&alarms = queue_.alarms, ticket = ticket_, then = std::move(then)](const std::exception_ptr& failure) {
            then(failure ? failure : failure_of([&] { alarms.heed(ticket); }));
        });
}

void Event::hold_up(Stream& stream) const {
    Operation op(stream);
    op.require_live("a wait for an event");
    if (&op.device() != &device_) return synchronize();
    Queue& waiting = op.queue();
    waiting.wait(*marker_);
    waiting.alarms.inherit(queue_.alarms, ticket_, waiting.timeline.issued());
}

void on_completion(Stream& stream, Continuation then) {
    if (stream.queue().device.is_host()) {
        stream.require_live("a completion");
        return std::make_shared<tasks::Task>()->start({.work = [] {}, .line = stream.lease()}, std::move(then));
    }
    Operation op(stream);
    op.require_live("a completion");
    op.notify(std::move(then));
}

}  // namespace culvert
