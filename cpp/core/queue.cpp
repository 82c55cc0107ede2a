#include "core/queue.hpp"

namespace culvert {

void Timeline::await_submission(uint64_t ticket) {
    ++waiters_;
    for (uint64_t seen = submitted_.load(); seen < ticket; seen = submitted_.load()) submitted_.wait(seen);
    --waiters_;
}

void Timeline::complete(uint64_t ticket) noexcept {
    uint64_t known = completed_.load(std::memory_order_relaxed);
    while (known < ticket && !completed_.compare_exchange_weak(known, ticket, std::memory_order_release)) {
    }
}

void Timeline::remember(uint64_t ticket, std::shared_ptr<Marker> marker) {
    constexpr size_t kept = 32;
    const std::scoped_lock lock(markers_mutex_);
    markers_.emplace_back(ticket, std::move(marker));
    if (markers_.size() > kept) markers_.pop_front();
}

std::shared_ptr<Marker> Timeline::marker_after(uint64_t ticket) {
    const std::scoped_lock lock(markers_mutex_);
    for (const auto& [marked, marker] : markers_) {
        if (marked >= ticket) return marker;
    }
    return nullptr;
}

}  // namespace culvert
