// Under compute-sanitizer, unloading a module breaks a capture that is open in its context. So a device's modules are
// unloaded between its recordings.
#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "backends/cuda/toolkit/vendor.hpp"
#include "runtime/device.hpp"

namespace culvert::cuda {

class Unloader {
public:
    explicit Unloader(Device& device) : device_(device) {}

    /// Unloads a module that no work uses: now, or once no capture holds a lock.
    void unload(CUmodule module) noexcept;

    // For the std::shared_lock that each capture holds. Any thread may unlock it.
    void lock_shared();
    void unlock_shared() noexcept;

private:
    Device& device_;
    std::mutex mutex_;
    int holds_ = 0;
    std::vector<std::function<void()>> postponed_;
};

}  // namespace culvert::cuda
