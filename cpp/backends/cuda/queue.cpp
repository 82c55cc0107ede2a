#include "backends/cuda/queue.hpp"

namespace culvert::cuda {

CudaQueue::CudaQueue(CudaDevice& device) : Queue(device), mailbox_(device, ring_.mailbox(), 64) {
    // Non-blocking, so that it neither waits for the program's default stream nor holds it up.
    CUDA(cuStreamCreate)(stream_.out(), CU_STREAM_NON_BLOCKING);
}

void CudaQueue::synchronize() { CUDA(cuStreamSynchronize)(stream_); }

bool CudaQueue::idle() {
    const CUresult status = CUDA(cuStreamQuery).attempt(stream_);
    if (status != CUDA_SUCCESS && status != CUDA_ERROR_NOT_READY) raise(status, "cuStreamQuery");
    return status == CUDA_SUCCESS;
}

std::shared_ptr<Marker> CudaQueue::mark() {
    auto event = std::make_shared<Event>();
    event->record(stream_);
    return event;
}

void CudaQueue::wait(const Marker& marker) {
    CUDA(cuStreamWaitEvent)(stream_, static_cast<const Event&>(marker).handle(), 0);
}

std::shared_ptr<Buffer> CudaQueue::allocate(int64_t bytes) { return cuda_device().pool.allocate(*this, bytes); }

void CudaQueue::upload(const HostMemory& source, const View& target) {
    if (source.bytes() <= Ring::largest_copy) return ring_.upload(stream_, source, target.data());
    cuda_device().staging.upload(stream_, source, target.data());
}

void CudaQueue::download(const View& source, const HostMemory& target) {
    if (target.bytes() <= Ring::largest_copy) return ring_.download(stream_, source.data(), target);
    cuda_device().staging.download(stream_, source.data(), target);
}

void CudaQueue::copy(const View& source, const View& target) {
    CUDA(cuMemcpyAsync)(device_pointer(target.data()), device_pointer(source.data()), source.bytes(), stream());
}

void CudaQueue::clear(const View& target) {
    CUDA(cuMemsetD8Async)(device_pointer(target.data()), 0, target.bytes(), stream());
}

}  // namespace culvert::cuda
