#include "backends/cuda/toolkit/contexts.hpp"

#include <map>

namespace culvert::cuda {
namespace {

struct Retained {
    std::mutex mutex;
    std::map<CUcontext, const Device*> devices;
};

Retained& retained() {
    static auto* const all = new Retained;
    return *all;
}

}  // namespace

void note_context(CUcontext context, const Device& device) {
    const std::scoped_lock lock(retained().mutex);
    retained().devices[context] = &device;
}

const Device* entered_device() {
    CUcontext current = nullptr;
    CUDA(cuCtxGetCurrent).attempt(&current);
    const std::scoped_lock lock(retained().mutex);
    const auto found = retained().devices.find(current);
    return found != retained().devices.end() ? found->second : nullptr;
}

}  // namespace culvert::cuda
