/* Devices and their properties. A device is never closed. */
#ifndef CULVERT_DEVICE_H
#define CULVERT_DEVICE_H

#include "types.h"

typedef int32_t culvert_device_key;
enum culvert_device_key_value {
    /** Text: cuda:0, cpu or opencl:1, for instance. */
    CULVERT_DEVICE_ID = 0,
    /** Text: cuda, cpu or opencl. */
    CULVERT_DEVICE_BACKEND = 1,
    /** Text: the product's name. */
    CULVERT_DEVICE_NAME = 2,
    /** Text: its maker. */
    CULVERT_DEVICE_VENDOR = 3,
    /** The major part of the compute capability, or 0 outside CUDA. */
    CULVERT_DEVICE_CAPABILITY_MAJOR = 4,
    /** The minor part of the compute capability, or 0 outside CUDA. */
    CULVERT_DEVICE_CAPABILITY_MINOR = 5,
    /** Multiprocessors, compute units, or the CPU cores that the process may use. */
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
    /** The most threads in a block. This and the other launch limits are 0 on cpu, where a kernel has its own. */
    CULVERT_DEVICE_MAX_BLOCK_THREADS = 12,
    CULVERT_DEVICE_MAX_BLOCK_X = 13,
    CULVERT_DEVICE_MAX_BLOCK_Y = 14,
    CULVERT_DEVICE_MAX_BLOCK_Z = 15,
    CULVERT_DEVICE_MAX_GRID_X = 16,
    CULVERT_DEVICE_MAX_GRID_Y = 17,
    CULVERT_DEVICE_MAX_GRID_Z = 18,
    /** The most bytes of shared memory in a block, which OpenCL calls local memory. */
    CULVERT_DEVICE_MAX_SHARED_BYTES = 19,
    CULVERT_DEVICE_WARP_SIZE = 20,
    /** Bytes of the pool that objects are using. */
    CULVERT_DEVICE_POOL_USED = 21,
    /** The most that has been in use at once. */
    CULVERT_DEVICE_POOL_PEAK = 22,
    /** Bytes that the pool holds, in use or kept for reuse. */
    CULVERT_DEVICE_POOL_RESERVED = 23,
    /** The most bytes that may be in use, which at first is INT64_MAX. */
    CULVERT_DEVICE_POOL_LIMIT = 24,
    /** Its culvert_device_type_value. */
    CULVERT_DEVICE_TYPE = 25,
    /** The index of its OpenCL platform, or -1. The keys below are OpenCL's, and are 0 or empty on other devices. */
    CULVERT_DEVICE_PLATFORM = 26,
    /** Text: FULL_PROFILE or EMBEDDED_PROFILE. */
    CULVERT_DEVICE_PROFILE = 27,
    /** Text: the version of OpenCL that it supports. */
    CULVERT_DEVICE_VERSION = 28,
    /** Text: its driver's version. */
    CULVERT_DEVICE_DRIVER_VERSION = 29,
    /** Text: its extensions, with spaces between them. */
    CULVERT_DEVICE_EXTENSIONS = 30,
    /** The most bytes in one array. */
    CULVERT_DEVICE_MAX_ALLOCATION = 31,
    /** 1 if local memory is memory of its own, and 0 if it is part of the global memory. */
    CULVERT_DEVICE_DEDICATED_LOCAL_MEMORY = 32,
    /** Bytes of cache for global memory. */
    CULVERT_DEVICE_CACHE_BYTES = 33,
    /** Bytes in a line of that cache. */
    CULVERT_DEVICE_CACHE_LINE_BYTES = 34,
    /** The most bytes in an array for a __constant parameter. */
    CULVERT_DEVICE_MAX_CONSTANT_BYTES = 35,
    /** 1 if its queues can run commands out of order. Culvert's never do. */
    CULVERT_DEVICE_OUT_OF_ORDER_QUEUES = 36,
    /** 1 if its queues can time commands. */
    CULVERT_DEVICE_PROFILING_QUEUES = 37,
    /** The resolution of that timer, in nanoseconds. */
    CULVERT_DEVICE_TIMER_NANOSECONDS = 38,
    /** The sum of its culvert_float_ability_value values for float16, or 0 if it cannot compute in that type. */
    CULVERT_DEVICE_FLOAT16_ABILITIES = 39,
    /** The same for float32. */
    CULVERT_DEVICE_FLOAT32_ABILITIES = 40,
    /** The same for float64. */
    CULVERT_DEVICE_FLOAT64_ABILITIES = 41
};

/*
 * A kind of device.
 * @named DeviceType
 * @reported
 */
enum culvert_device_type_value {
    /** None of the other kinds. */
    CULVERT_DEVICE_TYPE_OTHER = 0,
    /** The host's processor. */
    CULVERT_DEVICE_TYPE_CPU = 1,
    /** A graphics processor. */
    CULVERT_DEVICE_TYPE_GPU = 2,
    /** A dedicated accelerator. */
    CULVERT_DEVICE_TYPE_ACCELERATOR = 3
};

/*
 * What an OpenCL device can do in a floating-point type. The values are OpenCL's own bits.
 * @named FloatAbility
 * @flags
 */
enum culvert_float_ability_value {
    /** It keeps denormal numbers. */
    CULVERT_FLOAT_DENORMALS = 1,
    /** It has infinities and quiet NaNs. */
    CULVERT_FLOAT_INFINITY_AND_NAN = 2,
    /** It can round to the nearest, with ties to even. */
    CULVERT_FLOAT_ROUND_TO_NEAREST = 4,
    /** It can round towards zero. */
    CULVERT_FLOAT_ROUND_TO_ZERO = 8,
    /** It can round up and down. */
    CULVERT_FLOAT_ROUND_TO_INFINITY = 16,
    /** It multiplies and adds with one rounding. */
    CULVERT_FLOAT_FUSED_MULTIPLY_ADD = 32,
    /** Its basic operations are done in software. */
    CULVERT_FLOAT_IN_SOFTWARE = 64,
    /** It can round quotients and square roots correctly. */
    CULVERT_FLOAT_CORRECT_DIVIDE_AND_SQRT = 128
};

/** Gives the number of devices. The CPU is always one of them. OpenCL devices are listed by their platforms. */
CULVERT_API culvert_status culvert_device_count(int64_t* count);

/** Gives the device at an index: the CUDA devices in order, then the CPU. */
CULVERT_API culvert_status culvert_device_at(int64_t index, culvert_device* device);

/** Finds a device by its id, such as cuda:1, cpu or opencl:0. A back end's name alone means its fastest device. */
CULVERT_API culvert_status culvert_device_find(const char* id, culvert_device* device);

/** Gives the fastest CUDA device, or the CPU where there is none or the CUDA toolkit is missing. */
CULVERT_API culvert_status culvert_device_fastest(culvert_device* device);

/** Gives the thread's current device, else the one that the variable CULVERT_DEVICE names, else the fastest. */
CULVERT_API culvert_status culvert_device_current(culvert_device* device);

/** Says why the default device is the default. For the CPU, that includes why no GPU could be used. */
CULVERT_API culvert_status culvert_device_current_reason(const char** text);

/**
 * Makes a device the default on this thread of the system, or with null clears the choice. CUDA's own current device
 * is left alone.
 */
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
