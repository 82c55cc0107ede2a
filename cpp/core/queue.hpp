#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "core/buffer.hpp"
#include "core/device.hpp"
#include "core/host_memory.hpp"
#include "core/view.hpp"

namespace culvert {

struct Evaluation;

/// A library's part of a queue: the interface that a back end fills, with its vendor handles.
class Extension {
public:
    Extension() = default;
    Extension(const Extension&) = delete;
    Extension& operator=(const Extension&) = delete;
    virtual ~Extension() = default;
};

/// A point in a queue.
class Marker {
public:
    Marker() = default;
    Marker(const Marker&) = delete;
    Marker& operator=(const Marker&) = delete;
    virtual ~Marker() = default;
};

/// What an operation has declared of one array.
struct Access {
    Buffer* buffer;
    ByteRange range;
    bool write;
};

/// How far a queue's operations have come. Each has a ticket, counted from 1.
class Timeline {
public:
    /// Only with the queue's mutex held.
    uint64_t issue() { return ++issued_; }

    /// The operation has queued all of its work.
    void submit(uint64_t ticket) noexcept {
        submitted_.store(ticket);
        if (waiters_.load() > 0) submitted_.notify_all();
    }

    [[nodiscard]] uint64_t submitted() const { return submitted_.load(std::memory_order_acquire); }
    void await_submission(uint64_t ticket);

    /// The work of this ticket and of all before it is known to be done.
    void complete(uint64_t ticket) noexcept;
    [[nodiscard]] uint64_t completed() const { return completed_.load(std::memory_order_acquire); }

    void remember(uint64_t ticket, std::shared_ptr<Marker> marker);

    /// The earliest remembered marker that lies after a ticket's work, or null.
    std::shared_ptr<Marker> marker_after(uint64_t ticket);

private:
    uint64_t issued_ = 0;
    std::atomic<uint64_t> submitted_ = 0;
    std::atomic<uint64_t> completed_ = 0;
    std::atomic<int> waiters_ = 0;
    std::mutex markers_mutex_;
    std::deque<std::pair<uint64_t, std::shared_ptr<Marker>>> markers_;
};

/// A back end's in-order queue. Streams lease one. Its device must be entered, and unless a function says otherwise,
/// it is called from inside an Operation. Views arrive checked, and never empty.
class Queue {
public:
    explicit Queue(Device& device) : device(device) {}
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    virtual ~Queue() = default;

    // Any thread may call these four at any time.
    virtual void synchronize() = 0;
    virtual bool idle() = 0;
    virtual std::shared_ptr<Marker> mark() = 0;
    virtual void wait(const Marker& marker) = 0;

    virtual std::shared_ptr<Buffer> allocate(int64_t bytes) = 0;

    /// The view is packed. Both are done with the host's memory when they return.
    virtual void upload(const HostMemory& source, const View& target) = 0;
    virtual void download(const View& source, const HostMemory& target) = 0;

    /// The views are packed and do not overlap.
    virtual void copy(const View& source, const View& target) = 0;
    virtual void clear(const View& target) = 0;

    virtual void evaluate(const Evaluation& evaluation) = 0;

    /// Room for one element, which the device writes and the host reads at the same address after synchronize().
    virtual Buffer& mailbox() = 0;

    Device& device;
    Timeline timeline;

    // An Operation holds the mutex, which guards the rest. The vectors are kept so that a call allocates nothing.
    std::mutex mutex;
    std::array<std::unique_ptr<Extension>, library_count> extensions;
    std::vector<Access> accesses;
    std::vector<Use> conflicts;
};

}  // namespace culvert
