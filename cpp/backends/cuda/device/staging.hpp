// Copies between pageable host memory and the device, through pinned memory of Culvert's own. The driver would do the
// same on one thread; several threads together keep the link busy.
#pragma once

#include <condition_variable>
#include <vector>

#include "backends/cuda/toolkit/resources.hpp"

namespace culvert::cuda {

/// Makes a context current on this thread for a while.
class Pushed {
public:
    explicit Pushed(CUcontext context) { CUDA(cuCtxPushCurrent)(context); }
    Pushed(const Pushed&) = delete;
    Pushed& operator=(const Pushed&) = delete;

    ~Pushed() {
        CUcontext popped = nullptr;
        quietly([&] { CUDA(cuCtxPopCurrent).attempt(&popped); });
    }
};

/// For small copies: a queue's own pinned memory, in two halves. An upload waits only if a whole half is still in use.
class Ring {
public:
    static constexpr int64_t largest_copy = int64_t{256} << 10;

    void upload(CUstream stream, const HostMemory& source, std::byte* target);
    void download(CUstream stream, const std::byte* source, const HostMemory& target);

    /// Room for one element, apart from the halves.
    [[nodiscard]] std::byte* mailbox() const { return memory_.data() + 2 * half_bytes; }

private:
    static constexpr int64_t half_bytes = 2 * largest_copy;

    std::byte* take(CUstream stream, int64_t bytes);

    PinnedMemory memory_{2 * half_bytes + 64};
    std::array<Event, 2> half_done_;
    int half_ = 0;
    int64_t used_ = 0;
};

/// For large copies: a bounded set of lanes, all in the one context that is current for each copy. Each thread of a
/// copy fills one buffer of its lane while the other is on the link.
class Staging {
public:
    Staging();
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging();

    void upload(CUstream stream, const HostMemory& source, std::byte* target);
    void download(CUstream stream, const std::byte* source, const HostMemory& target);

private:
    struct Lane;
    class Crew;

    std::mutex mutex_;
    std::condition_variable lane_returned_;
    std::vector<std::unique_ptr<Lane>> idle_;
    int made_ = 0;
};

}  // namespace culvert::cuda
