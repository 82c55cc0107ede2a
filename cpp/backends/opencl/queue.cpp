#include "backends/opencl/queue.hpp"

namespace culvert::opencl {
namespace {

// An upload up to this size is copied aside and queued. A larger one is not worth the copy, and waits.
constexpr int64_t largest_queued_upload = int64_t{64} << 20;

class Point final : public Marker {
public:
    // Flushed, because another queue may wait for it, and a driver need not start what has not been.
    explicit Point(cl_command_queue queue) {
        CL(clEnqueueMarkerWithWaitList)(queue, 0, nullptr, event.out());
        CL(clFlush)(queue);
    }

    [[nodiscard]] bool is_done() const override {
        const auto status = value_of<cl_int>(CL(clGetEventInfo), event, CL_EVENT_COMMAND_EXECUTION_STATUS);
        if (status < 0) Khronos::raise(status, "the stream's work");
        return status == CL_COMPLETE;
    }

    void synchronize() const override {
        cl_event one = event;
        CL(clWaitForEvents)(1, &one);
    }

    [[nodiscard]] double seconds_since(const Marker& start) const override {
        return static_cast<double>(nanoseconds() - static_cast<const Point&>(start).nanoseconds()) / 1e9;
    }

    HeldEvent event;

private:
    [[nodiscard]] int64_t nanoseconds() const {
        return value_of<int64_t>(CL(clGetEventProfilingInfo), event, CL_PROFILING_COMMAND_END);
    }
};

class Script final : public Replay {
public:
    explicit Script(std::vector<OpenclQueue::Command> commands) : commands_(std::move(commands)) {}

    void launch(Queue& queue) const override {
        for (const auto& command : commands_) static_cast<OpenclQueue&>(queue).run(command);
    }

private:
    std::vector<OpenclQueue::Command> commands_;
};

using Notice = std::function<void(cl_int)>;

// On a thread of the driver's, where nothing may wait.
void pass_on(cl_event /*event*/, cl_int status, void* user) {
    (*std::unique_ptr<Notice>(static_cast<Notice*>(user)))(status);
}

}  // namespace

OpenclBuffer::OpenclBuffer(OpenclDevice& device, int64_t bytes, bool counted)
    : Buffer(device, nullptr, bytes), charge_(device.pool_account, counted ? bytes : 0) {
    if (bytes > 0)
        *memory_.out() = CL_CREATE(clCreateBuffer, device.driver.context(), CL_MEM_READ_WRITE, bytes, nullptr);
    charge_.confirm();
}

// Some drivers grant any buffer and fail at its first use, so the limits are checked here.
std::shared_ptr<Buffer> OpenclQueue::make_buffer(int64_t bytes, Memory memory) {
    if (memory != Memory::device) fail(CULVERT_UNSUPPORTED, device, " has no mapped or managed memory");
    const auto size = [](int64_t count) { return Bytes{static_cast<double>(count)}; };
    const int64_t free = device.integer(CULVERT_DEVICE_FREE_MEMORY);
    const int64_t largest = device.integer(CULVERT_DEVICE_MAX_ALLOCATION);
    if (bytes > std::min(free, largest))
        fail(CULVERT_OUT_OF_MEMORY, "cannot allocate ", size(bytes), " on ", device, ", which has ", size(free),
             " free, and takes at most ", size(largest), " in one array");
    return std::make_shared<OpenclBuffer>(opencl_device(), bytes, true);
}

void OpenclQueue::run(Command command) {
    if (is_recording()) return recorded_.push_back(std::move(command));
    command(queue_);
    CL(clFlush)(queue_);
}

std::unique_ptr<Replay> OpenclQueue::stop_capture(bool wanted) {
    auto commands = std::exchange(recorded_, {});
    return wanted ? std::make_unique<Script>(std::move(commands)) : nullptr;
}

// OpenCL cannot be asked, and a new marker takes a moment even in an empty queue.
bool OpenclQueue::idle() { return timeline.completed() >= timeline.submitted() || Point(queue_).is_done(); }

std::shared_ptr<Marker> OpenclQueue::mark(Timing /*timing*/) { return std::make_shared<Point>(queue_); }

void OpenclQueue::wait(const Marker& marker) {
    cl_event event = static_cast<const Point&>(marker).event;
    CL(clEnqueueBarrierWithWaitList)(queue_, 1, &event, nullptr);
}

void OpenclQueue::notify(Continuation then) {
    auto kept = std::make_unique<Notice>(housekeeping().relay<cl_int>([then = std::move(then)](cl_int status) {
        then(failure_of([&] {
            if (status < 0) Khronos::raise(status, "the stream's work");
        }));
    }));
    CL(clSetEventCallback)(Point(queue_).event, CL_COMPLETE, pass_on, kept.get());
    std::ignore = kept.release();
}

void OpenclQueue::borrow(void* /*native*/) {
    fail(CULVERT_UNSUPPORTED, "an OpenCL queue of another context cannot be wrapped");
}

void OpenclQueue::upload(const HostMemory& source, const View& target) {
    cl_mem memory = OpenclBuffer::of(target.buffer);
    if (source.bytes() > largest_queued_upload) {
        synchronize();
        return source.in_pieces([&](std::byte* host, int64_t at, int64_t bytes) {
            CL(clEnqueueWriteBuffer)(queue_, memory, CL_TRUE, target.offset + at, bytes, host, 0, nullptr, nullptr);
        });
    }
    // A buffer of the driver's own holds the copy, and goes when the command is done.
    source.in_pieces([&](std::byte* host, int64_t at, int64_t bytes) {
        const HeldMemory copy(CL_CREATE(clCreateBuffer, opencl_device().driver.context(),
                                        CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, host));
        CL(clEnqueueCopyBuffer)(queue_, copy, memory, 0, target.offset + at, bytes, 0, nullptr, nullptr);
    });
    CL(clFlush)(queue_);
}

void OpenclQueue::download(const View& source, const HostMemory& target) {
    synchronize();
    target.in_pieces([&](std::byte* host, int64_t at, int64_t bytes) {
        CL(clEnqueueReadBuffer)(queue_, OpenclBuffer::of(source.buffer), CL_TRUE, source.offset + at, bytes, host, 0,
                                nullptr, nullptr);
    });
}

Element OpenclQueue::collect() {
    Element element;
    download({.buffer = &mailbox_}, {element.data(), sizeof element});
    return element;
}

void OpenclQueue::copy(const View& source, const View& target) {
    run([=](cl_command_queue queue) {
        CL(clEnqueueCopyBuffer)(queue, OpenclBuffer::of(source.buffer), OpenclBuffer::of(target.buffer), source.offset,
                                target.offset, source.bytes(), 0, nullptr, nullptr);
    });
}

void OpenclQueue::clear(const View& target) {
    run([=](cl_command_queue queue) {
        CL(clEnqueueFillBuffer)(queue, OpenclBuffer::of(target.buffer), Element().data(), size_of(target.type),
                                target.offset, target.bytes(), 0, nullptr, nullptr);
    });
}

void OpenclQueue::run_job(const JobCall& /*call*/) {
    fail(CULVERT_UNSUPPORTED, "the opencl back end lacks this operation");
}

}  // namespace culvert::opencl
