#include "runtime/queue.hpp"

#include "runtime/context.hpp"

namespace culvert {

void Timeline::await_submission(uint64_t ticket) {
    submission_.await([&] { return submitted() >= ticket; });
}

void Timeline::complete(uint64_t ticket) noexcept {
    uint64_t known = completed_.load(std::memory_order_relaxed);
    while (known < ticket && !completed_.compare_exchange_weak(known, ticket, std::memory_order_release)) {
    }
}

void Timeline::remember(uint64_t ticket, std::shared_ptr<Marker> marker) {
    const std::scoped_lock lock(markers_mutex_);
    markers_[oldest_marker_] = {ticket, std::move(marker)};
    oldest_marker_ = (oldest_marker_ + 1) % markers_.size();
}

std::shared_ptr<Marker> Timeline::marker_after(uint64_t ticket) {
    const std::scoped_lock lock(markers_mutex_);
    for (size_t age = 0; age < markers_.size(); ++age) {
        const auto& [marked, marker] = markers_[(oldest_marker_ + age) % markers_.size()];
        if (marker && marked >= ticket) return marker;
    }
    return nullptr;
}

void Recording::note(const Access& access) {
    Footprint& footprint = footprints[access.buffer->shared_from_this()];
    std::optional<ByteRange>& known = access.write ? footprint.written : footprint.read;
    const ByteRange before = known.value_or(access.range);
    known = {std::min(before.begin, access.range.begin), std::max(before.end, access.range.end)};
}

std::shared_ptr<Buffer> Queue::allocate(int64_t bytes, Memory memory) {
    // Room for the first use is made before there is memory to lose track of.
    std::vector<Use> uses;
    uses.reserve(4);
    MemoryAccount::Claim claim(account(), bytes);
    std::shared_ptr<Buffer> buffer = make_buffer(bytes, memory);
    buffer->claim.swap(claim);
    buffer->memory = memory;
    buffer->host_visible = memory != Memory::device;
    // Memory from a stream-ordered pool is another queue's to use only after this point.
    if (memory == Memory::device) uses.push_back({this, timeline.issued(), 0, bytes, true});
    buffer->uses = std::move(uses);
    if (is_recording()) recording.note({buffer.get(), {0, bytes}, true});
    return buffer;
}

std::shared_ptr<MemoryAccount> Queue::account() const { return payer != nullptr ? payer->account() : nullptr; }

Element Queue::collect() {
    synchronize();
    Element element;
    std::memcpy(element.data(), mailbox().address(), sizeof element);
    return element;
}

void Queue::begin_recording() {
    recording.recorder = Caller::current();
    start_capture();
    recording_ = true;
}

Recording Queue::end_recording() {
    recording_ = false;
    Recording result = std::exchange(recording, {});
    result.replay = stop_capture(true);
    return result;
}

void Queue::cancel_recording() noexcept {
    if (!is_recording()) return;
    recording_ = false;
    device.clean_up([&] { stop_capture(false); });
    recording = {};
}

}  // namespace culvert
