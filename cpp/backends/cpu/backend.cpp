#include "backends/cpu/backend.hpp"

#include <charconv>

#include "backends/cpu/openblas.hpp"
#include "core/device_registry.hpp"
#include "core/host.hpp"
#include "core/host_vector.hpp"
#include "core/parallel.hpp"
#include "core/queue.hpp"

namespace culvert::cpu {
namespace {

class CpuBuffer final : public Buffer {
public:
    CpuBuffer(Device& device, int64_t bytes) : Buffer(device, allocate_host(bytes), bytes) {}
    CpuBuffer(const CpuBuffer&) = delete;
    CpuBuffer& operator=(const CpuBuffer&) = delete;
    ~CpuBuffer() override { free_host(address(), bytes()); }
};

class CpuQueue final : public Queue {
public:
    explicit CpuQueue(Device& device) : Queue(device), mailbox_(device, sizeof(Element)) {}

    void synchronize() override {}
    bool idle() override { return true; }
    std::shared_ptr<Marker> mark() override { return marker_; }
    void wait(const Marker& /*marker*/) override {}

    std::shared_ptr<Buffer> allocate(int64_t bytes) override {
        // Linux grants more than it has, and kills the process that then uses it.
        constexpr int64_t worth_checking = int64_t{256} << 20;
        if (bytes >= worth_checking && bytes > host::free_memory()) {
            fail(CULVERT_OUT_OF_MEMORY, "cannot allocate ", Bytes{static_cast<double>(bytes)}, " on cpu, which has ",
                 Bytes{static_cast<double>(host::free_memory())}, " free");
        }
        return std::make_shared<CpuBuffer>(device, bytes);
    }

    void upload(const HostMemory& source, const View& target) override {
        source.in_pieces(
            [&](std::byte* host, int64_t at, int64_t bytes) { parallel_copy(target.data() + at, host, bytes); });
    }

    void download(const View& source, const HostMemory& target) override {
        target.in_pieces(
            [&](std::byte* host, int64_t at, int64_t bytes) { parallel_copy(host, source.data() + at, bytes); });
    }

    void copy(const View& source, const View& target) override {
        parallel_copy(target.data(), source.data(), source.bytes());
    }

    void clear(const View& target) override {
        parallel_ranges(target.bytes(), int64_t{4} << 20,
                        [&](int64_t begin, int64_t end) { std::memset(target.data() + begin, 0, end - begin); });
    }

    void evaluate(const Evaluation& evaluation) override { cpu::evaluate(evaluation); }
    Buffer& mailbox() override { return mailbox_; }

private:
    CpuBuffer mailbox_;
    std::shared_ptr<Marker> marker_ = std::make_shared<Marker>();
};

class CpuDevice final : public Device {
public:
    explicit CpuDevice(const Backend& backend) : Device(backend, "cpu") {
        const auto fact_or = [](const char* key, const char* otherwise) {
            const std::string fact = host::processor_fact(key);
            return fact.empty() ? otherwise : fact;
        };
        name_ = fact_or("model name", "CPU");
        vendor_ = fact_or("vendor_id", "unknown");
        const std::string clock = host::processor_fact("cpu MHz");
        int64_t megahertz = 0;
        std::from_chars(clock.data(), clock.data() + clock.size(), megahertz);
        integers_ = {
            {CULVERT_DEVICE_PROCESSORS, host::cores()},
            {CULVERT_DEVICE_CLOCK_HERTZ, megahertz * 1'000'000},
            {CULVERT_DEVICE_TOTAL_MEMORY, host::total_memory()},
            {CULVERT_DEVICE_MAPPED_MEMORY, 1},
            {CULVERT_DEVICE_MANAGED_MEMORY, 1},
        };
    }

    [[nodiscard]] bool is_host() const override { return true; }

private:
    [[nodiscard]] int64_t free_memory() const override { return host::free_memory(); }
    std::unique_ptr<Queue> make_queue() override { return std::make_unique<CpuQueue>(*this); }
};

}  // namespace

void register_backend() {
    Backend backend{"cpu", [](const Backend& self) {
                        return std::vector<std::shared_ptr<Device>>{std::make_shared<CpuDevice>(self)};
                    }};
    backend.libraries[CULVERT_LIBRARY_BLAS] = make_blas;
    backend.libraries[CULVERT_LIBRARY_SPARSE] = make_sparse;
    backend.libraries[CULVERT_LIBRARY_SOLVER] = make_solver;
    devices::register_backend(backend);
    vendor_libraries().push_back(&openblas());
}

}  // namespace culvert::cpu
