#pragma once

#include <culvert/memory.h>

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/light_waiting.hpp"
#include "runtime/alarms.hpp"
#include "runtime/device.hpp"
#include "tasks/tasks.hpp"
#include "threads/caller.hpp"
#include "view/buffer.hpp"
#include "view/host_memory.hpp"
#include "view/scalar.hpp"

namespace culvert {

class Context;
struct Evaluation;
struct JobCall;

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

    [[nodiscard]] virtual bool is_done() const = 0;
    virtual void synchronize() const = 0;

    /// Both are timed, and done.
    [[nodiscard]] virtual double seconds_since(const Marker& start) const = 0;
};

enum class Timing : uint8_t { untimed, timed };

/// A back end's form of recorded work.
class Replay {
public:
    Replay() = default;
    Replay(const Replay&) = delete;
    Replay& operator=(const Replay&) = delete;
    virtual ~Replay() = default;

    /// Threads may launch it on several queues at once.
    virtual void launch(Queue& queue) const = 0;
};

/// A hint for managed memory.
struct Hint {
    enum class Kind : uint8_t { attach, prefetch, advise, unadvise };

    Kind kind;
    int32_t value;         // An attachment or an advice.
    const Device* device;  // Null for an attachment.
};

/// What an operation has declared of one array.
struct Access {
    Buffer* buffer;
    ByteRange range;
    bool write;
    bool outside = false;
};

/// What a queue has recorded. Holding a buffer here keeps its memory from being reused.
struct Recording {
    struct Footprint {
        std::optional<ByteRange> read;
        std::optional<ByteRange> written;
    };

    void note(const Access& access);

    std::map<std::shared_ptr<Buffer>, Footprint> footprints;
    std::unique_ptr<Replay> replay;
    Caller recorder;
    Block alarm;  // Empty unless some of the work checks its values.
};

/// How far a queue's operations have come. Each has a ticket, counted from 1.
class Timeline {
public:
    /// Only with the queue's mutex held.
    uint64_t issue() { return ++issued_; }
    [[nodiscard]] uint64_t issued() const { return issued_; }

    /// The operation has queued all of its work.
    void submit(uint64_t ticket) noexcept {
        submitted_.store(ticket, std::memory_order_release);
        submission_.notify();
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
    LightCondition submission_;
    std::mutex markers_mutex_;
    std::array<std::pair<uint64_t, std::shared_ptr<Marker>>, 32> markers_;  // A ring.
    size_t oldest_marker_ = 0;
};

/// A back end's in-order queue. Streams lease one. Its device must be entered, and unless a function says otherwise,
/// it is called from inside an Operation. Views arrive checked, and never empty.
class Queue {
public:
    explicit Queue(Device& device) : device(device) {}
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    virtual ~Queue() = default;

    /// Has the device start on what is queued so far, where its driver would gather more first.
    virtual void flush() {}

    // Any thread may call these five at any time. They pass a recording by.
    virtual void synchronize() = 0;
    virtual bool idle() = 0;
    virtual std::shared_ptr<Marker> mark(Timing timing) = 0;
    virtual void wait(const Marker& marker) = 0;

    /// Runs a continuation on the housekeeping thread once the work so far is done.
    virtual void notify(Continuation then) = 0;

    /// It is allocated at once even while recording, and then belongs to the graph.
    std::shared_ptr<Buffer> allocate(int64_t bytes, Memory memory = Memory::device);

    /// Where that is counted. It may be null.
    [[nodiscard]] std::shared_ptr<MemoryAccount> account() const;

    virtual void hint(const Hint& hint, const Buffer& buffer, ByteRange range) = 0;

    // The vendor's own stream. Between borrow and give_back, which need no Operation, that is the caller's.
    [[nodiscard]] virtual void* native() const = 0;
    virtual void borrow(void* native) = 0;
    virtual void give_back() = 0;

    // While it records, the functions below and the extensions' add to a graph in place of running.
    void begin_recording();
    Recording end_recording();

    /// Needs the mutex, or the queue's last lease, and no Operation.
    void cancel_recording() noexcept;

    [[nodiscard]] bool is_recording() const { return recording_.load(std::memory_order_relaxed); }

    /// The view is packed. Both are done with the host's memory when they return.
    virtual void upload(const HostMemory& source, const View& target) = 0;
    virtual void download(const View& source, const HostMemory& target) = 0;

    /// The views are packed and do not overlap.
    virtual void copy(const View& source, const View& target) = 0;
    virtual void clear(const View& target) = 0;

    virtual void evaluate(const Evaluation& evaluation) = 0;
    virtual void run_job(const JobCall& call) = 0;

    /// Room for one element, which the device writes. Collecting it waits for all the work so far.
    virtual Buffer& mailbox() = 0;
    virtual Element collect();

    Device& device;
    Timeline timeline;
    Alarms alarms;

    /// The task whose own it is, or null.
    std::atomic<std::shared_ptr<const tasks::Task>> task;

    // An Operation holds the mutex, which guards the rest. The vectors are kept so that a call allocates nothing.
    LightMutex mutex;
    const Context* payer = nullptr;  // Of what is allocated. It may be null.
    std::array<std::unique_ptr<Extension>, library_count> extensions;
    std::vector<Access> accesses;
    std::vector<Use> conflicts;
    Recording recording;

protected:
    virtual std::shared_ptr<Buffer> make_buffer(int64_t bytes, Memory memory) = 0;
    virtual void start_capture() = 0;

    /// Ends the capture even if it fails. Returns null unless the work is wanted.
    virtual std::unique_ptr<Replay> stop_capture(bool wanted) = 0;

private:
    std::atomic<bool> recording_ = false;  // Any thread may read it.
};

/// Whether the work may still be unfinished.
inline bool is_pending(const Use& use) { return use.outside || use.ticket > use.queue->timeline.completed(); }

}  // namespace culvert
