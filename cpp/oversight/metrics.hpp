#pragma once

#include <culvert/metrics.h>

#include "base/enumeration.hpp"
#include "handles/handles.hpp"
#include "log/counters.hpp"
#include "runtime/device_registry.hpp"

namespace culvert {

/// With no device, it is the whole process's.
inline int64_t read_metric(const Device* device, culvert_metric metric) {
    require(enumerations::metric.has(metric), "metric is ", metric, ", which names no metric");
    int64_t value = 0;
    if (device != nullptr) {
        switch (metric) {
            case CULVERT_METRIC_MEMORY_USED: return device->pool_account.used;
            case CULVERT_METRIC_BYTES_UPLOADED: return device->bytes_uploaded;
            case CULVERT_METRIC_BYTES_DOWNLOADED: return device->bytes_downloaded;
            case CULVERT_METRIC_MEMORY_RESERVED:
                // Monitoring goes on when a device is lost.
                quietly([&] { value = device->integer(CULVERT_DEVICE_POOL_RESERVED); });
                return value;
            default: fail(CULVERT_INVALID_ARGUMENT, "metric ", metric, " is kept only for the process; give no device");
        }
    }
    switch (metric) {
        case CULVERT_METRIC_LIVE_OBJECTS: return handles::count();
        case CULVERT_METRIC_COMPILES: return counters::compiles;
        case CULVERT_METRIC_COMPILE_NANOSECONDS: return counters::compile_nanoseconds;
        case CULVERT_METRIC_ERRORS: return counters::errors;
        default: break;
    }
    for (const Device* each : devices::in_use()) value += read_metric(each, metric);
    return value;
}

}  // namespace culvert
