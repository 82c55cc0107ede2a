#include "core/gate.hpp"

#include <algorithm>
#include <span>

namespace culvert::gate {
namespace {

// Past this many for one queue, two records merge. That can add a wait, and never drops one.
constexpr int most_uses_per_queue = 8;

// Past this many in all, a new use waits for the oldest and stands for it too. So an operation costs no more however
// many streams share its arrays.
constexpr size_t most_uses = 1024;

bool conflict(const Use& a, const Use& b) { return (a.write || b.write) && a.begin < b.end && b.begin < a.end; }

// Whether whatever must wait for `earlier` will now wait for `later`, which itself comes after `earlier`.
bool supersedes(const Use& later, const Use& earlier) {
    if (later.begin > earlier.begin || later.end < earlier.end) return false;
    return later.write || (!earlier.write && later.queue == earlier.queue);
}

// One record for two uses, on the queue of the one that comes after the other.
Use merged(const Use& earlier, const Use& later) {
    return {later.queue,
            earlier.queue == later.queue ? std::max(earlier.ticket, later.ticket) : later.ticket,
            std::min(earlier.begin, later.begin),
            std::max(earlier.end, later.end),
            earlier.write || later.write,
            earlier.outside || later.outside};
}

void merge_oldest(std::vector<Use>& uses, Queue* queue) {
    const auto first = std::ranges::find(uses, queue, &Use::queue);
    const auto second = std::ranges::find(first + 1, uses.end(), queue, &Use::queue);
    *second = merged(*first, *second);
    uses.erase(first);
}

Use absorb_oldest(std::vector<Use>& uses, const Use& use, std::vector<Use>& conflicts) {
    const auto oldest =
        std::ranges::find_if(uses, [&](const Use& earlier) { return earlier.queue != use.queue && !earlier.outside; });
    if (oldest == uses.end()) return use;
    if (!conflict(*oldest, use)) conflicts.push_back(*oldest);
    const Use both = merged(*oldest, use);
    uses.erase(oldest);
    return both;
}

bool record(std::vector<Use>& uses, const Use& use, std::vector<Use>& conflicts) {
    bool shared = false;
    int own = 0;
    size_t kept = 0;
    for (const Use& earlier : uses) {
        const bool foreign = earlier.queue != use.queue;
        if (!is_pending(earlier)) continue;
        shared |= foreign;
        if (foreign && conflict(earlier, use)) conflicts.push_back(earlier);
        if (supersedes(use, earlier)) continue;
        own += foreign ? 0 : 1;
        uses[kept++] = earlier;
    }
    uses.resize(kept);
    if (own >= most_uses_per_queue) merge_oldest(uses, use.queue);
    uses.push_back(uses.size() < most_uses ? use : absorb_oldest(uses, use, conflicts));
    return shared;
}

// The usual case, in which a buffer's one use is this queue's and the new one takes its place.
bool replace_only_use(std::vector<Use>& uses, const Use& use) {
    if (uses.size() != 1 || uses.front().queue != use.queue || !supersedes(use, uses.front())) return false;
    uses.front() = use;
    return true;
}

std::shared_ptr<Marker> marker_after(const Use& use) {
    const std::shared_ptr<Marker> remembered = use.outside ? nullptr : use.queue->timeline.marker_after(use.ticket);
    return remembered ? remembered : use.queue->mark(Timing::untimed);
}

}  // namespace

bool pass(Queue& queue, uint64_t ticket) {
    const auto use_of = [&](const Access& access) {
        return Use{&queue, ticket, access.range.begin, access.range.end, access.write, access.outside};
    };
    bool shared = false;
    queue.conflicts.clear();
    {
        const std::scoped_lock lock(queue.device.gate_lock);
        std::span<const Access> rest = queue.accesses;
        while (!rest.empty() && replace_only_use(rest.front().buffer->uses, use_of(rest.front())))
            rest = rest.subspan(1);
        // Room is made first, so that running out of memory leaves every record whole.
        size_t most_conflicts = 0;
        for (const Access& access : rest) {
            access.buffer->uses.reserve(access.buffer->uses.size() + rest.size());
            most_conflicts += access.buffer->uses.size();
        }
        queue.conflicts.reserve(most_conflicts);
        for (const Access& access : rest) shared |= record(access.buffer->uses, use_of(access), queue.conflicts);
    }
    for (const Use& use : queue.conflicts) {
        use.queue->timeline.await_submission(use.ticket);
        follow(queue, use);
    }
    return shared;
}

void follow(Queue& queue, const Use& use) {
    if (is_pending(use)) queue.wait(*marker_after(use));
}

void await(Buffer& buffer, ByteRange range) {
    std::unique_lock lock(buffer.device().gate_lock);
    const std::vector<Use> uses = buffer.uses;
    lock.unlock();
    const Entered entered(buffer.device().alive());
    for (const Use& use : uses) {
        if (!is_pending(use) || !conflict(use, {nullptr, 0, range.begin, range.end, true})) continue;
        use.queue->timeline.await_submission(use.ticket);
        marker_after(use)->synchronize();
        use.queue->timeline.complete(use.ticket);
    }
}

void note_outside_use(Queue& queue, Buffer& buffer, ByteRange range) {
    const std::scoped_lock lock(queue.device.gate_lock);
    buffer.uses.push_back({&queue, 0, range.begin, range.end, true, true});
}

}  // namespace culvert::gate
