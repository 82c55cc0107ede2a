/* OpenCL's platforms. OpenCL is loaded only by these functions, by a device id that names it, or by a kernel on cpu. */
#ifndef CULVERT_PLATFORM_H
#define CULVERT_PLATFORM_H

#include "types.h"

typedef int32_t culvert_platform_key;
enum culvert_platform_key_value {
    CULVERT_PLATFORM_NAME = 0,
    CULVERT_PLATFORM_VENDOR = 1,
    CULVERT_PLATFORM_VERSION = 2,
    /** FULL_PROFILE or EMBEDDED_PROFILE. */
    CULVERT_PLATFORM_PROFILE = 3,
    /** With spaces between them. */
    CULVERT_PLATFORM_EXTENSIONS = 4
};

/** Gives the number of platforms, which is 0 where OpenCL is not installed. */
CULVERT_API culvert_status culvert_platform_count(int64_t* count);

/** Gives a property of the platform at an index. */
CULVERT_API culvert_status culvert_platform_text(int64_t platform, culvert_platform_key key, const char** text);

/** Gives the number of a platform's devices. */
CULVERT_API culvert_status culvert_platform_device_count(int64_t platform, int64_t* count);

/** Gives one of a platform's devices. Ids such as opencl:0 number the devices of all platforms in one row. */
CULVERT_API culvert_status culvert_platform_device_at(int64_t platform, int64_t index, culvert_device* device);

/** Gives a platform's fastest device: the one with the most compute units times clock. */
CULVERT_API culvert_status culvert_platform_fastest(int64_t platform, culvert_device* device);

#endif
