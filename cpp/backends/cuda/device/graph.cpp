#include "backends/cuda/device/queue.hpp"

namespace culvert::cuda {
namespace {

class CudaGraph final : public Replay {
public:
    CudaGraph(Device& device, CUgraph graph) : device_(device) { CUDA(cuGraphInstantiate)(&executable_, graph, 0); }
    CudaGraph(const CudaGraph&) = delete;
    CudaGraph& operator=(const CudaGraph&) = delete;

    // The driver keeps it until the replays in flight are done.
    ~CudaGraph() override {
        device_.clean_up([&] { CUDA(cuGraphExecDestroy)(executable_); });
    }

    void launch(Queue& queue) const override {
        // A graph object is not safe between threads.
        const std::scoped_lock lock(mutex_);
        CUDA(cuGraphLaunch)(executable_, static_cast<CudaQueue&>(queue).stream());
    }

private:
    Device& device_;
    CUgraphExec executable_ = nullptr;
    mutable std::mutex mutex_;
};

}  // namespace

void CudaQueue::start_capture() {
    if (capture_ == nullptr) CUDA(cuStreamCreate)(capture_.out(), CU_STREAM_NON_BLOCKING);
    std::shared_lock no_unloads(cuda_device().unloader);
    // Relaxed, so that every thread may go on allocating, freeing and loading kernels.
    CUDA(cuStreamBeginCapture)(capture_, CU_STREAM_CAPTURE_MODE_RELAXED);
    no_unloads_ = std::move(no_unloads);
    ++binding_;
}

std::unique_ptr<Replay> CudaQueue::stop_capture(bool wanted) {
    const std::shared_lock no_unloads = std::move(no_unloads_);
    ++binding_;
    Owned<CUgraph, CUDA(cuGraphDestroy)> graph;
    CUDA(cuStreamEndCapture)(capture_, graph.out());
    return wanted ? std::make_unique<CudaGraph>(device, graph) : nullptr;
}

}  // namespace culvert::cuda
