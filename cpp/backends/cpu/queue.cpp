#include "backends/cpu/queue.hpp"

#include <chrono>

#include "backends/cpu/engine/engine.hpp"
#include "compute/job.hpp"

namespace culvert::cpu {
namespace {

class Moment final : public Marker {
public:
    [[nodiscard]] bool is_done() const override { return true; }
    void synchronize() const override {}

    [[nodiscard]] double seconds_since(const Marker& start) const override {
        return std::chrono::duration<double>(time_ - static_cast<const Moment&>(start).time_).count();
    }

private:
    std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

class Script final : public Replay {
public:
    explicit Script(std::vector<std::function<void()>> steps) : steps_(std::move(steps)) {}

    void launch(Queue& /*queue*/) const override {
        for (const auto& step : steps_) step();
    }

private:
    std::vector<std::function<void()>> steps_;
};

}  // namespace

std::shared_ptr<Marker> CpuQueue::mark(Timing /*timing*/) { return std::make_shared<Moment>(); }

void CpuQueue::notify(Continuation then) {
    housekeeping().post([then = std::move(then)] { then(nullptr); });
}

void CpuQueue::borrow(void* native) { require(native == nullptr, "the CPU has no native streams; pass null"); }

std::shared_ptr<Buffer> CpuQueue::make_buffer(int64_t bytes, Memory memory) {
    return pool_.allocate(device, bytes, memory);
}

std::unique_ptr<Replay> CpuQueue::stop_capture(bool wanted) {
    auto steps = std::exchange(recorded_, {});
    return wanted ? std::make_unique<Script>(std::move(steps)) : nullptr;
}

void CpuQueue::upload(const HostMemory& source, const View& target) {
    source.in_pieces(
        [&](std::byte* host, int64_t at, int64_t bytes) { parallel_copy(target.data() + at, host, bytes); });
}

void CpuQueue::download(const View& source, const HostMemory& target) {
    target.in_pieces(
        [&](std::byte* host, int64_t at, int64_t bytes) { parallel_copy(host, source.data() + at, bytes); });
}

void CpuQueue::copy(const View& source, const View& target) {
    run([from = source.data(), to = target.data(), bytes = source.bytes()] { parallel_copy(to, from, bytes); });
}

void CpuQueue::clear(const View& target) {
    run([to = target.data(), bytes = target.bytes()] {
        parallel_ranges(bytes, int64_t{4} << 20,
                        [&](int64_t begin, int64_t end) { std::memset(to + begin, 0, end - begin); });
    });
}

void CpuQueue::evaluate(const Evaluation& evaluation) {
    run([evaluation] { cpu::evaluate(evaluation); });
}

void CpuQueue::run_job(const JobCall& call) {
    run([work = call.kind.run_on_host, job = std::vector(call.job.begin(), call.job.end()), items = call.items,
         shared_bytes = call.shared_bytes] { work(job.data(), items, shared_bytes); });
}

}  // namespace culvert::cpu
