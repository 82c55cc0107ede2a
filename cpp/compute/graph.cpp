#include "compute/graph.hpp"

#include "compute/elementwise.hpp"

namespace culvert {

void Graph::begin(Stream& stream, const Options& options) {
    options.allow({});
    Operation op(stream);
    op.require_live("another recording");
    op.queue().begin_recording();
}

void Graph::cancel(Stream& stream) {
    const std::scoped_lock lock(stream.queue().mutex);
    stream.queue().cancel_recording();
}

Graph::Graph(Stream& stream) : Object(object_kind), device_(stream.queue().device) {
    Operation op(stream);
    Queue& queue = op.queue();
    require(queue.is_recording(), "the stream is not recording");
    Recording recording = queue.end_recording();
    replay_ = std::move(recording.replay);
    alarm_ = std::move(recording.alarm);
    for (auto& [buffer, footprint] : recording.footprints) {
        for (const bool write : {false, true}) {
            if (const auto& range = write ? footprint.written : footprint.read)
                accesses_.push_back({buffer.get(), *range, write});
        }
        buffers_.push_back(buffer);
    }
}

void Graph::visit_memory(const MemoryVisitor& visit) const {
    for (const Access& access : accesses_) visit(*access.buffer, access.range);
}

void Graph::replay(Stream& stream) const {
    Operation op(stream);
    op.require_device(device_, "graph");
    op.require_live("a replay");
    op.declare(accesses_);
    replay_->launch(op.queue());
    if (!alarm_.owner) return;
    const Block alarm = op.alarm();
    const Expression earlier = alarm;
    evaluate(op, select(earlier, earlier, alarm_), alarm);
    op.heed_own_alarm();
}

}  // namespace culvert
