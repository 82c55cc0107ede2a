/* Numbers for monitoring. Reading one never waits for work, and never starts a device. */
#ifndef CULVERT_METRICS_H
#define CULVERT_METRICS_H

#include "types.h"

/*
 * A number that Culvert keeps for monitoring. Those of memory and transfers are also kept for each device.
 * @named DeviceMetric
 */
typedef int32_t culvert_metric;
enum culvert_metric_value {
    /** The bytes of the memory pool that are in use. */
    CULVERT_METRIC_MEMORY_USED = 0,
    /** The bytes that the memory pool holds, in use or not. */
    CULVERT_METRIC_MEMORY_RESERVED = 1,
    /** The bytes that have been copied from the host. */
    CULVERT_METRIC_BYTES_UPLOADED = 2,
    /** The bytes that have been copied to the host. */
    CULVERT_METRIC_BYTES_DOWNLOADED = 3,
    /** The objects that are open, with views, and a few that stay open for good. */
    CULVERT_METRIC_LIVE_OBJECTS = 4,
    /** How often a compiler of kernels has run. A kernel that is found in the cache does not count. */
    CULVERT_METRIC_COMPILES = 5,
    /** The nanoseconds that those runs took. */
    CULVERT_METRIC_COMPILE_NANOSECONDS = 6,
    /** The calls that have failed, other than by being cancelled. */
    CULVERT_METRIC_ERRORS = 7
};

/** Reads a metric of one device, or with null of the whole process. */
CULVERT_API culvert_status culvert_metric_read(culvert_device device, culvert_metric metric, int64_t* value);

/** Gives one of the devices on which a context has been opened, in that order, or null past the last. */
CULVERT_API culvert_status culvert_metric_device(int64_t index, culvert_device* device);

#endif
