#pragma once

#include "backends/cpu/pool.hpp"
#include "runtime/host_queue.hpp"
#include "view/scalar.hpp"

namespace culvert::cpu {

class CpuQueue final : public HostQueue {
public:
    CpuQueue(Device& device, Pool& pool)
        : HostQueue(device), pool_(pool), mailbox_(device, letter_.data(), sizeof letter_) {}

    void synchronize() override {}
    bool idle() override { return true; }
    std::shared_ptr<Marker> mark(Timing timing) override;
    void wait(const Marker& /*marker*/) override {}
    void notify(Continuation then) override;
    void hint(const Hint& /*hint*/, const Buffer& /*buffer*/, ByteRange /*range*/) override {}
    [[nodiscard]] void* native() const override { return nullptr; }
    void borrow(void* native) override;
    void give_back() override {}
    void upload(const HostMemory& source, const View& target) override;
    void download(const View& source, const HostMemory& target) override;
    void copy(const View& source, const View& target) override;
    void clear(const View& target) override;
    void evaluate(const Evaluation& evaluation) override;
    void run_job(const JobCall& call) override;
    Buffer& mailbox() override { return mailbox_; }

    /// Working room for a routine that is running, which does not count against the pool's limit.
    std::shared_ptr<Buffer> scratch(int64_t bytes) { return pool_.allocate(device, bytes, Memory::mapped); }

private:
    std::shared_ptr<Buffer> make_buffer(int64_t bytes, Memory memory) override;
    void start_capture() override {}
    std::unique_ptr<Replay> stop_capture(bool wanted) override;

    Pool& pool_;
    Element letter_;
    Buffer mailbox_;
};

}  // namespace culvert::cpu
