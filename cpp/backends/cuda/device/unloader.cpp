#include "backends/cuda/device/unloader.hpp"

namespace culvert::cuda {

void Unloader::unload(CUmodule module) noexcept {
    const std::scoped_lock lock(mutex_);
    const auto postpone = [&] { postponed_.emplace_back(housekeeping().relay<>([this, module] { unload(module); })); };
    if (holds_ > 0 && !failure_of(postpone)) return;
    device_.clean_up([&] { CUDA(cuModuleUnload)(module); });
}

void Unloader::lock_shared() {
    const std::scoped_lock lock(mutex_);
    ++holds_;
}

void Unloader::unlock_shared() noexcept {
    const std::scoped_lock lock(mutex_);
    if (--holds_ > 0) return;
    for (const auto& resume : std::exchange(postponed_, {})) resume();
}

}  // namespace culvert::cuda
