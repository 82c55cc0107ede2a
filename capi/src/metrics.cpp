#include "oversight/metrics.hpp"

#include "guard.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_metric_read(culvert_device device, culvert_metric metric, int64_t* value) {
    return give(library::runtime, __func__, value,
                [&] { return read_metric(device != nullptr ? &*use(device) : nullptr, metric); });
}

culvert_status culvert_metric_device(int64_t index, culvert_device* device) {
    return give(library::runtime, __func__, device, [&] {
        require(index >= 0, "index is ", index, "; it cannot be negative");
        const std::vector<Device*> used = devices::in_use();
        return index < std::ssize(used) ? used[index]->handle() : Handle{0};
    });
}
