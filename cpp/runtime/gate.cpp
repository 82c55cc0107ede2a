#include "runtime/gate.hpp"

#include <algorithm>
#include <span>

#include "runtime/aliases.hpp"
#include "runtime/capture.hpp"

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

std::shared_ptr<Marker> remembered_after(const Use& use) {
    return use.outside ? nullptr : use.queue->timeline.marker_after(use.ticket);
}

std::shared_ptr<Marker> marker_after(const Use& use) {
    const std::shared_ptr<Marker> remembered = remembered_after(use);
    return remembered ? remembered : use.queue->mark(Timing::untimed);
}

void await_recorded(Buffer& buffer, ByteRange range, bool write) {
    std::unique_lock lock(buffer.device().gate_lock);
    const std::vector<Use> uses = buffer.uses;
    lock.unlock();
    const Entered entered(buffer.device().alive());
    for (const Use& use : uses) {
        if (!is_pending(use) || !conflict(use, {nullptr, 0, range.begin, range.end, write})) continue;
        use.queue->timeline.await_submission(use.ticket);
        marker_after(use)->synchronize();
        use.queue->alarms.heed(use.ticket);
        use.queue->timeline.complete(use.ticket);
    }
}

// A queue cannot follow one of another device, so the host waits.
void await_other_gpus(const Buffer& buffer, ByteRange range, bool write) {
    if (buffer.memory != Memory::borrowed || !buffer.host_visible) return;
    for (const std::shared_ptr<Buffer>& ledger : aliases::on_other_gpus(buffer, range)) {
        const int64_t start = aliases::Borrowed::offset_of(ledger->address());
        await_recorded(*ledger, {range.begin - start, range.end - start}, write);
    }
}

[[gnu::noinline]] void add_ledgers(std::vector<Access>& accesses) {
    for (size_t i = 0, declared = accesses.size(); i < declared; ++i) {
        const Access access = accesses[i];
        await_other_gpus(*access.buffer, access.range, access.write);
        aliases::Borrowed::for_each_ledger(*access.buffer, access.range, [&](Buffer& ledger, ByteRange part) {
            accesses.push_back({&ledger, part, access.write, access.outside});
        });
    }
}

// Before anything is recorded, since a new use takes the place of those that it waits for.
[[gnu::noinline]] void require_no_captured_conflict(Queue& queue) {
    queue.conflicts.clear();
    {
        const std::scoped_lock lock(queue.device.gate_lock);
        for (const auto& [buffer, range, write, outside] : queue.accesses) {
            const Use use{&queue, 0, range.begin, range.end, write};
            for (const Use& earlier : buffer->uses) {
                if (earlier.queue != &queue && is_pending(earlier) && conflict(earlier, use))
                    queue.conflicts.push_back(earlier);
            }
        }
    }
    for (const Use& use : queue.conflicts) {
        if (capture::is_open(*use.queue) && !remembered_after(use)) capture::refuse_wait();
    }
}

void note_writes(const std::vector<Access>& accesses) {
    for (const auto& [buffer, range, write, outside] : accesses) {
        if (write) buffer->latest_writes[buffer->writes++ % buffer->latest_writes.size()] = range;
    }
}

}  // namespace

bool pass(Queue& queue, uint64_t ticket) {
    const auto is_borrowed = [](const Access& access) { return access.buffer->memory == Memory::borrowed; };
    if (std::ranges::any_of(queue.accesses, is_borrowed)) [[unlikely]] {
        add_ledgers(queue.accesses);
    }
    if (capture::possible.load(std::memory_order_relaxed)) [[unlikely]] {
        require_no_captured_conflict(queue);
    }
    const auto use_of = [&](const Access& access) {
        return Use{&queue, ticket, access.range.begin, access.range.end, access.write, access.outside};
    };
    bool shared = false;
    queue.conflicts.clear();
    {
        const std::scoped_lock lock(queue.device.gate_lock);
        note_writes(queue.accesses);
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

tasks::Filter conflicting(std::span<const Access> accesses) {
    return [accesses](const tasks::Plan& plan) {
        return std::ranges::any_of(plan.memory, [&](const tasks::Input& input) {
            return std::ranges::any_of(accesses, [&](const Access& access) {
                return (access.write || input.is_changed) &&
                       aliases::meet(*access.buffer, access.range, *input.buffer, input.range);
            });
        });
    };
}

void await(Buffer& buffer, ByteRange range) {
    if (const Access access{&buffer, range, true}; tasks::any()) tasks::await(conflicting({&access, 1}));
    await_recorded(buffer, range, true);
    await_other_gpus(buffer, range, true);
    aliases::Borrowed::for_each_ledger(buffer, range,
                                       [](Buffer& ledger, ByteRange part) { await_recorded(ledger, part, true); });
}

void note_outside_use(Queue& queue, Buffer& buffer, ByteRange range) {
    const auto note = [&](Buffer& ledger, ByteRange part) {
        ledger.uses.push_back({&queue, 0, part.begin, part.end, true, true});
    };
    const std::scoped_lock lock(queue.device.gate_lock);
    note(buffer, range);
    aliases::Borrowed::for_each_ledger(buffer, range, note);
}

void count_writes(Queue& queue) {
    const std::scoped_lock lock(queue.device.gate_lock);
    note_writes(queue.accesses);
}

std::vector<Stamp> stamps_of(const Buffer& buffer, ByteRange range) {
    std::vector<Stamp> stamps{{&buffer, range, 0}};
    aliases::Borrowed::for_each_ledger(
        buffer, range, [&](const Buffer& ledger, ByteRange part) { stamps.push_back({&ledger, part, 0}); });
    const std::scoped_lock lock(buffer.device().gate_lock);
    for (Stamp& stamp : stamps) stamp.writes = stamp.buffer->writes;
    return stamps;
}

bool is_written_since(const Stamp& stamp) {
    const Buffer& buffer = *stamp.buffer;
    const std::scoped_lock lock(buffer.device().gate_lock);
    if (buffer.writes - stamp.writes > buffer.latest_writes.size()) return true;
    for (uint64_t number = stamp.writes; number < buffer.writes; ++number) {
        const ByteRange written = buffer.latest_writes[number % buffer.latest_writes.size()];
        if (written.begin < stamp.range.end && stamp.range.begin < written.end) return true;
    }
    return false;
}

}  // namespace culvert::gate
