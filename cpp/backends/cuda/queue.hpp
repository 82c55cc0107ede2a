#pragma once

#include "backends/cuda/device.hpp"

namespace culvert::cuda {

struct Grid {
    int64_t x;
    int64_t y;
    int threads;
};

class CudaQueue final : public Queue {
public:
    explicit CudaQueue(CudaDevice& device);

    [[nodiscard]] CUstream stream() const { return stream_; }
    [[nodiscard]] CudaDevice& cuda_device() const { return static_cast<CudaDevice&>(device); }

    void synchronize() override;
    bool idle() override;
    std::shared_ptr<Marker> mark() override;
    void wait(const Marker& marker) override;
    std::shared_ptr<Buffer> allocate(int64_t bytes) override;
    void upload(const HostMemory& source, const View& target) override;
    void download(const View& source, const HostMemory& target) override;
    void copy(const View& source, const View& target) override;
    void clear(const View& target) override;
    void evaluate(const Evaluation& evaluation) override;
    Buffer& mailbox() override { return mailbox_; }

    template <class... Arguments>
    void launch(CUfunction kernel, Grid grid, const Arguments&... arguments) {
        std::array<void*, sizeof...(Arguments)> addresses{const_cast<Arguments*>(&arguments)...};
        CUDA(cuLaunchKernel)(kernel, grid.x, grid.y, 1, grid.threads, 1, 1, 0, stream(), addresses.data(), nullptr);
    }

private:
    Owned<CUstream, CUDA(cuStreamDestroy)> stream_;
    Ring ring_;
    Buffer mailbox_;
};

}  // namespace culvert::cuda
