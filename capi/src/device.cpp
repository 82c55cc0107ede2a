#include "guard.hpp"
#include "runtime/device_registry.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

// For the functions that may be a program's first.
template <class T, class F>
culvert_status discover(const char* function, T* output, F make) {
    return give(library::runtime, function, output, [&] {
        start();
        return make();
    });
}

}  // namespace

culvert_status culvert_device_count(int64_t* count) {
    return discover(__func__, count, [] { return std::ssize(devices::all()); });
}

culvert_status culvert_device_at(int64_t index, culvert_device* device) {
    return discover(__func__, device, [&] {
        const std::vector<Device*> all = devices::all();
        require(index >= 0 && index < std::ssize(all), "index is ", index, " but there are ", all.size(), " devices");
        return all[index]->handle();
    });
}

culvert_status culvert_device_find(const char* id, culvert_device* device) {
    return discover(__func__, device, [&] { return devices::find(use(id, "id")).handle(); });
}

culvert_status culvert_device_fastest(culvert_device* device) {
    return discover(__func__, device, [] { return devices::fastest().device->handle(); });
}

culvert_status culvert_device_current(culvert_device* device) {
    return discover(__func__, device, [] { return devices::by_default().device->handle(); });
}

culvert_status culvert_device_current_reason(const char** text) {
    return discover(__func__, text, [] { return lend(devices::by_default().reason); });
}

culvert_status culvert_device_set_current(culvert_device device) {
    return guard(library::runtime, __func__,
                 [&] { devices::set_current(device != nullptr ? &*use(device) : nullptr); });
}

culvert_status culvert_device_is_current(culvert_device device, culvert_bool* current) {
    return discover(__func__, current, [&] { return &*use(device) == devices::by_default().device ? 1 : 0; });
}

culvert_status culvert_device_integer(culvert_device device, culvert_device_key key, int64_t* value) {
    return give(library::runtime, __func__, value, [&] { return use(device)->checked_integer(key); });
}

culvert_status culvert_device_text(culvert_device device, culvert_device_key key, const char** text) {
    return give(library::runtime, __func__, text, [&] { return lend(use(device)->property(key)); });
}

culvert_status culvert_device_describe(culvert_device device, const char** text) {
    return give(library::runtime, __func__, text, [&] { return lend(use(device)->describe()); });
}
