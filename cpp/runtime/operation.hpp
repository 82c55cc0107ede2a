#pragma once

#include <cfloat>
#include <functional>
#include <mutex>
#include <span>

#include "runtime/context.hpp"
#include "runtime/queue.hpp"
#include "tasks/tasks.hpp"
#include "view/scalar.hpp"

namespace culvert {

/// One call's turn on a stream. It first declares every array that it reads or writes, and checks its arguments. Its
/// first use of the queue then takes those arrays through the gate, so a call that is refused has changed nothing.
class Operation {
public:
    explicit Operation(Stream& stream)
        : stream_(stream), queue_(alive(stream.queue())), lock_(queue_.mutex), entered_(queue_.device) {
        queue_.accesses.clear();
        take_turn();
    }
    Operation(const Operation&) = delete;
    Operation& operator=(const Operation&) = delete;

    ~Operation() { submit(); }

    const View& read(const Block& array, const char* name) { return declare(array, name, false); }
    const View& write(const Block& array, const char* name) { return declare(array, name, true); }

    Coefficient read(const Scalar& scalar, Type type, const char* name) {
        // The usual case, a real number that fits a real array, needs none of the general checks.
        const double real = scalar.value.real;
        if (scalar.value.kind == CULVERT_SCALAR_REAL) {
            if (type == Type::float64) return {Element::of(real)};
            if (type == Type::float32 && std::fabs(real) <= FLT_MAX) return {Element::of(static_cast<float>(real))};
        }
        return read_any(scalar, type, name);
    }

    /// For an object that has no array to declare, or none yet.
    void require_device(const Device& device, const char* name) const {
        require(&device == &queue_.device, name, " is on ", device, " but the stream is on ", queue_.device);
    }

    /// For an array that another library will work on, on this stream.
    void share(const Block& array, const char* name) { declare(array, name, true, true); }

    /// For a graph, whose accesses were checked as it was recorded.
    void declare(std::span<const Access> accesses) {
        queue_.accesses.insert(queue_.accesses.end(), accesses.begin(), accesses.end());
    }

    /// Refuses what a graph cannot hold. Call it before anything is queued.
    void require_live(const char* what) const { stream_.require_live(what); }

    /// Whether a view may overlap an array that is already declared.
    [[nodiscard]] bool uses(const View& view) const;

    [[nodiscard]] Device& device() const { return queue_.device; }
    [[nodiscard]] Budget budget() const { return stream_.context().budget(); }
    [[nodiscard]] std::shared_ptr<MemoryAccount> account() const { return queue_.account(); }

    Queue& queue() {
        if (ticket_ == 0) start();
        return queue_;
    }

    /// Lets the tasks end that conflict with this operation. Others may use the stream meanwhile, so it comes
    /// before any other lock is taken. The first use of the queue does it too.
    void await_tasks() {
        if (tasks::any()) [[unlikely]]
            make_way_for_tasks();
    }

    /// The back end's implementation of a library's interface.
    template <class Interface>
    Interface& backend() {
        std::unique_ptr<Extension>& slot = queue().extensions[Interface::library];
        if (!slot) slot = make_extension(Interface::library);
        return static_cast<Interface&>(*slot);
    }

    /// New memory, for a result or a temporary. It may be dropped as soon as its last use is queued.
    Block allocate(Type type, const Shape& shape, Layout layout = Layout::row_major, Memory memory = Memory::device);

    /// The quickest way for one element to reach the host: write to this, then collect it.
    View mailbox(Type type) {
        require_live("a result for the host");
        return {.buffer = &queue().mailbox(), .type = type, .shape = {}, .strides = {}};
    }
    Element collect();

    /// Waits for all the work queued so far.
    void synchronize();

    /// The words in which this operation's work reports a Fault. Hold it until that work is queued.
    Block alarm();

    /// Comes before any value leaves for the host. If earlier work may yet report a Fault, it waits and throws that.
    void heed_alarms() {
        if (queue().alarms.any()) synchronize();
    }

    /// Comes after work that uses the alarm. A device whose work is done by now reports its Fault at once.
    void heed_own_alarm();

    /// Runs a continuation on the housekeeping thread once this operation's work is done. Nothing may be queued after
    /// it.
    void notify(Continuation then);

    /// Ends this turn, so that a program's own code may use the stream, and then starts another with the same arrays.
    /// What that code writes to `result`, on any stream, comes before the new turn's work.
    void step_aside(const std::function<void()>& work, const Block& result);

    [[nodiscard]] Stream& stream() const { return stream_; }

    /// Visits what some function declares, for an object whose memory is listed only there.
    static void visit_declared(Device& device, const std::function<void(Operation&)>& declare,
                               const MemoryVisitor& visit);

private:
    static Queue& alive(Queue& queue) {
        queue.device.alive();
        return queue;
    }

    const View& declare(const Block& array, const char* name, bool write, bool outside = false) {
        if (ticket_ != 0) fail(CULVERT_INTERNAL_ERROR, name, " was declared after the work began");
        require(&array.buffer->device() == &queue_.device, name, " is on ", array.buffer->device(),
                " but the stream is on ", queue_.device, "; copy it there first");
        const ByteRange range = array.range();
        if (range.begin < range.end) queue_.accesses.push_back({array.buffer, range, write, outside});
        return array;
    }

    void take_turn() {
        queue_.payer = stream_.shared_context().get();
        require(!queue_.is_recording() || queue_.recording.recorder == Caller::current(),
                "another thread is recording a graph on this stream");
    }

    void start() {
        await_tasks();
        ticket_ = queue_.timeline.issue();
        if (!queue_.accesses.empty()) pass_gate();
        if (ApiCall::is_followed()) [[unlikely]]
            is_timed_ = ApiCall::begin_work(stream_);
    }

    void submit() noexcept {
        if (ticket_ == 0) return;
        if (is_timed_) [[unlikely]]
            ApiCall::end_work(queue_);
        if (shared_) leave_marker();
        queue_.timeline.submit(ticket_);
    }

    Coefficient read_any(const Scalar& scalar, Type type, const char* name);
    void make_way_for_tasks();
    void outside_turn(const std::function<void()>& work);
    void pass_gate();
    void leave_marker() noexcept;
    std::unique_ptr<Extension> make_extension(culvert_library library);

    Stream& stream_;
    Queue& queue_;
    std::scoped_lock<LightMutex> lock_;
    Entered entered_;
    uint64_t ticket_ = 0;
    bool shared_ = false;
    bool is_timed_ = false;
};

}  // namespace culvert
