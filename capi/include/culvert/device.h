/* Devices and their properties. A device is never closed. */
#ifndef CULVERT_DEVICE_H
#define CULVERT_DEVICE_H

#include "types.h"

typedef int32_t culvert_device_key;
enum culvert_device_key_value {
    /** Text: cuda:0 or cpu, for instance. */
    CULVERT_DEVICE_ID = 0,
    /** Text: cuda or cpu. */
    CULVERT_DEVICE_BACKEND = 1,
    /** Text: the product's name. */
    CULVERT_DEVICE_NAME = 2,
    /** Text: its maker. */
    CULVERT_DEVICE_VENDOR = 3,
    /** The major part of the compute capability, or 0 outside CUDA. */
    CULVERT_DEVICE_CAPABILITY_MAJOR = 4,
    /** The minor part of the compute capability, or 0 outside CUDA. */
    CULVERT_DEVICE_CAPABILITY_MINOR = 5,
    /** Multiprocessors, or the CPU cores that the process may use. */
    CULVERT_DEVICE_PROCESSORS = 6,
    /** The clock in hertz, or 0 if it is unknown. */
    CULVERT_DEVICE_CLOCK_HERTZ = 7,
    /** Bytes of memory. */
    CULVERT_DEVICE_TOTAL_MEMORY = 8,
    /** Bytes of memory that are free now. */
    CULVERT_DEVICE_FREE_MEMORY = 9,
    /** 1 if the device can use host memory in place. */
    CULVERT_DEVICE_MAPPED_MEMORY = 10,
    /** 1 if the device has memory that migrates on demand. */
    CULVERT_DEVICE_MANAGED_MEMORY = 11,
    /** The most threads in a block. This and the other launch limits are 0 where the device launches no kernels. */
    CULVERT_DEVICE_MAX_BLOCK_THREADS = 12,
    CULVERT_DEVICE_MAX_BLOCK_X = 13,
    CULVERT_DEVICE_MAX_BLOCK_Y = 14,
    CULVERT_DEVICE_MAX_BLOCK_Z = 15,
    CULVERT_DEVICE_MAX_GRID_X = 16,
    CULVERT_DEVICE_MAX_GRID_Y = 17,
    CULVERT_DEVICE_MAX_GRID_Z = 18,
    /** The most bytes of shared memory in a block. */
    CULVERT_DEVICE_MAX_SHARED_MEMORY = 19,
    CULVERT_DEVICE_WARP_SIZE = 20,
    /** Bytes of the pool that objects are using. */
    CULVERT_DEVICE_POOL_USED = 21,
    /** The most that has been in use at once. */
    CULVERT_DEVICE_POOL_PEAK = 22,
    /** Bytes that the pool holds, in use or kept for reuse. */
    CULVERT_DEVICE_POOL_RESERVED = 23,
    /** The most bytes that may be in use, which at first is INT64_MAX. */
    CULVERT_DEVICE_POOL_LIMIT = 24
};

/** Gives the number of devices. The CPU is always one of them. */
CULVERT_API culvert_status culvert_device_count(int64_t* count);

/** Gives the device at an index: the CUDA devices in order, then the CPU. */
CULVERT_API culvert_status culvert_device_at(int64_t index, culvert_device* device);

/** Finds a device by its id, such as cuda:1 or cpu. A back end's name alone means its fastest device. */
CULVERT_API culvert_status culvert_device_find(const char* id, culvert_device* device);

/** Gives the fastest CUDA device, or the CPU where there is none or the CUDA toolkit is missing. */
CULVERT_API culvert_status culvert_device_fastest(culvert_device* device);

/** Gives the thread's current device, else the one that the variable CULVERT_DEVICE names, else the fastest. */
CULVERT_API culvert_status culvert_device_default(culvert_device* device);

/** Says why the default device is the default. For the CPU, that includes why no GPU could be used. */
CULVERT_API culvert_status culvert_device_default_reason(const char** text);

/** Makes a device this thread's default, or with null clears the choice. CUDA's own current device is left alone. */
CULVERT_API culvert_status culvert_device_set_current(culvert_device device);

/** Says whether a device is this thread's default. */
CULVERT_API culvert_status culvert_device_is_current(culvert_device device, culvert_bool* current);

/** Gives a numeric property. */
CULVERT_API culvert_status culvert_device_integer(culvert_device device, culvert_device_key key, int64_t* value);

/** Gives a property as text. */
CULVERT_API culvert_status culvert_device_text(culvert_device device, culvert_device_key key, const char** text);

/** Gives the id and every property, formatted one to a line. */
CULVERT_API culvert_status culvert_device_describe(culvert_device device, const char** text);

#endif
