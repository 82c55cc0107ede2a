#include "core/gate.hpp"

#include <algorithm>

namespace culvert::gate {
namespace {

// Past this many for one queue, two records merge. That can add a wait, and never drops one.
constexpr int most_uses_per_queue = 8;

bool conflict(const Use& a, const Use& b) { return (a.write || b.write) && a.begin < b.end && b.begin < a.end; }

// Whether whatever must wait for `earlier` will now wait for `later`, which itself comes after `earlier`.
bool supersedes(const Use& later, const Use& earlier) {
    if (later.begin > earlier.begin || later.end < earlier.end) return false;
    return later.write || (!earlier.write && later.queue == earlier.queue);
}

void merge_oldest(std::vector<Use>& uses, Queue* queue) {
    const auto first = std::ranges::find(uses, queue, &Use::queue);
    const auto second = std::ranges::find(first + 1, uses.end(), queue, &Use::queue);
    *second = {queue, second->ticket, std::min(first->begin, second->begin), std::max(first->end, second->end),
               first->write || second->write};
    uses.erase(first);
}

bool record(std::vector<Use>& uses, const Use& use, std::vector<Use>& conflicts) {
    bool shared = false;
    int own = 0;
    size_t kept = 0;
    for (const Use& earlier : uses) {
        const bool foreign = earlier.queue != use.queue;
        if (earlier.ticket <= earlier.queue->timeline.completed()) continue;
        shared |= foreign;
        if (foreign && conflict(earlier, use)) conflicts.push_back(earlier);
        if (supersedes(use, earlier)) continue;
        own += foreign ? 0 : 1;
        uses[kept++] = earlier;
    }
    uses.resize(kept);
    if (own >= most_uses_per_queue) merge_oldest(uses, use.queue);
    uses.push_back(use);
    return shared;
}

}  // namespace

bool pass(Queue& queue, uint64_t ticket) {
    bool shared = false;
    queue.conflicts.clear();
    {
        const std::scoped_lock lock(queue.device.gate_lock);
        // Room is made first, so that running out of memory leaves every record whole.
        size_t most_conflicts = 0;
        for (const Access& access : queue.accesses) {
            access.buffer->uses.reserve(access.buffer->uses.size() + queue.accesses.size());
            most_conflicts += access.buffer->uses.size();
        }
        queue.conflicts.reserve(most_conflicts);
        for (const Access& access : queue.accesses) {
            const Use use{&queue, ticket, access.range.begin, access.range.end, access.write};
            shared |= record(access.buffer->uses, use, queue.conflicts);
        }
    }
    for (const Use& use : queue.conflicts) {
        use.queue->timeline.await_submission(use.ticket);
        follow(queue, use);
    }
    return shared;
}

void follow(Queue& queue, const Use& use) {
    Timeline& timeline = use.queue->timeline;
    if (use.ticket <= timeline.completed()) return;
    std::shared_ptr<Marker> marker = timeline.marker_after(use.ticket);
    if (!marker) marker = use.queue->mark();
    queue.wait(*marker);
}

}  // namespace culvert::gate
