#pragma once

#include <functional>
#include <map>

#include "backends/opencl/driver.hpp"
#include "runtime/queue.hpp"

namespace culvert::opencl {

/// A kernel's arguments are state of its own, so setting them and queueing it go together.
struct SharedKernel {
    SharedKernel(cl_program program, const std::string& name)
        : handle(CL_CREATE(clCreateKernel, program, name.c_str())) {}

    std::mutex mutex;
    HeldKernel handle;
};

class OpenclDevice final : public Device {
public:
    OpenclDevice(const Backend& backend, Driver& driver, int ordinal);

    [[nodiscard]] bool is_host() const override { return false; }
    [[nodiscard]] bool has_addresses() const override { return false; }
    [[nodiscard]] bool inspect_foreign(const void* address, int64_t bytes) const override;

    /// One of Culvert's own, named `entry`, whose source is made only if its key is new.
    SharedKernel& kernel(const std::string& key, const std::function<std::string()>& source);

    Driver& driver;

private:
    // OpenCL does not tell what other programs use.
    [[nodiscard]] int64_t free_memory() const override {
        return integer(CULVERT_DEVICE_TOTAL_MEMORY) - pool_account.used;
    }
    [[nodiscard]] int64_t reserved_memory() const override { return pool_account.used; }
    void trim_pool() override {}
    std::unique_ptr<Queue> make_queue() override;

    std::mutex kernels_mutex_;
    std::map<std::string, SharedKernel> kernels_;
};

/// The driver keeps its memory until the work that uses it is done.
class OpenclBuffer final : public Buffer {
public:
    OpenclBuffer(OpenclDevice& device, int64_t bytes, bool counted);

    static cl_mem of(const Buffer* buffer) { return static_cast<const OpenclBuffer*>(buffer)->memory_; }

private:
    PoolAccount::Charge charge_;
    HeldMemory memory_;
};

class OpenclQueue final : public Queue {
public:
    using Command = std::function<void(cl_command_queue)>;

    explicit OpenclQueue(OpenclDevice& device)
        : Queue(device), queue_(device.driver.new_queue()), mailbox_(device, sizeof(Element), false) {}

    [[nodiscard]] OpenclDevice& opencl_device() const { return static_cast<OpenclDevice&>(device); }

    /// Queues a command now, or while recording keeps it for each replay. So it must capture by value.
    void run(Command command);

    void synchronize() override { CL(clFinish)(queue_); }
    bool idle() override;
    std::shared_ptr<Marker> mark(Timing timing) override;
    void wait(const Marker& marker) override;
    void notify(Continuation then) override;
    void hint(const Hint& /*hint*/, const Buffer& /*buffer*/, ByteRange /*range*/) override {}
    [[nodiscard]] void* native() const override { return queue_; }
    void borrow(void* native) override;
    void give_back() override {}
    void upload(const HostMemory& source, const View& target) override;
    void download(const View& source, const HostMemory& target) override;
    void copy(const View& source, const View& target) override;
    void clear(const View& target) override;
    void evaluate(const Evaluation& evaluation) override;
    void run_job(const JobCall& call) override;
    Buffer& mailbox() override { return mailbox_; }
    Element collect() override;

private:
    std::shared_ptr<Buffer> make_buffer(int64_t bytes, Memory memory) override;
    void start_capture() override {}
    std::unique_ptr<Replay> stop_capture(bool wanted) override;

    HeldQueue queue_;
    OpenclBuffer mailbox_;
    std::vector<Command> recorded_;
};

}  // namespace culvert::opencl
