#include "backends/opencl/backend.hpp"
#include "guard.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

std::vector<Device*> devices_of(int64_t platform) {
    start();
    return opencl::platform_devices(platform);
}

}  // namespace

culvert_status culvert_platform_count(int64_t* count) {
    return give(library::runtime, __func__, count, [&] { return opencl::platform_count(); });
}

culvert_status culvert_platform_text(int64_t platform, culvert_platform_key key, const char** text) {
    return give(library::runtime, __func__, text, [&] { return lend(opencl::platform_text(platform, key)); });
}

culvert_status culvert_platform_device_count(int64_t platform, int64_t* count) {
    return give(library::runtime, __func__, count, [&] { return std::ssize(devices_of(platform)); });
}

culvert_status culvert_platform_device_at(int64_t platform, int64_t index, culvert_device* device) {
    return give(library::runtime, __func__, device, [&] {
        const std::vector<Device*> all = devices_of(platform);
        require(index >= 0 && index < std::ssize(all), "index is ", index, " but the platform has ", all.size(),
                " devices");
        return all[index]->handle();
    });
}

culvert_status culvert_platform_fastest(int64_t platform, culvert_device* device) {
    return give(library::runtime, __func__, device, [&] {
        const std::vector<Device*> all = devices_of(platform);
        if (all.empty()) fail(CULVERT_UNAVAILABLE, "platform ", platform, " has no device");
        return std::ranges::max(all, {}, &Device::speed)->handle();
    });
}
